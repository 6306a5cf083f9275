-- The server logs rows, but one session, such as a bulk job's, logs statements. Options: defaults.
-- Right: a stop, as the log has no rows to give. The table ends as (1, 11) and (3, 30).
-- @fix rows-not-logged
-- @stops statement_session.counts | binlog_format
CREATE TABLE counts (id INT PRIMARY KEY, n INT);
INSERT INTO counts VALUES (1, 10), (2, 20);
-- @start
SET SESSION binlog_format = 'STATEMENT';
UPDATE counts SET n = n + 1 WHERE id = 1;
DELETE FROM counts WHERE id = 2;
INSERT INTO counts VALUES (3, 30);
