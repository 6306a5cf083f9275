-- The publication leaves out DELETEs, and the job says that it skips them.
-- @must-run
-- @option debezium.skipped.operations: d
ALTER PUBLICATION dbz_publication SET (publish = 'insert, update');
CREATE TABLE clicks (id int PRIMARY KEY, n int);
INSERT INTO clicks VALUES (1, 10);
-- @start
INSERT INTO clicks VALUES (2, 20);
