-- A session logs statements that read a captured table and write another, as pt-table-checksum's do. Right: no stop.
-- @must-run
-- @option tables: $DB.counts,$DB.zz_mark
-- @absent sums
CREATE TABLE counts (id INT PRIMARY KEY, n INT);
CREATE TABLE sums (id INT PRIMARY KEY, total INT);
INSERT INTO counts VALUES (1, 10), (2, 20);
-- @start
SET SESSION binlog_format = 'STATEMENT';
REPLACE INTO sums SELECT 1, SUM(n) FROM counts;
/* UPDATE counts */ UPDATE sums s JOIN counts c USING (id) SET total = c.n;
UPDATE counts c, sums SET sums.total = c.n WHERE c.id = sums.id;
WITH big AS (SELECT id FROM counts WHERE n > 99) DELETE FROM sums WHERE id IN (SELECT id FROM big);
DELETE s FROM counts JOIN sums s USING (id);
SET SESSION binlog_format = 'ROW';
-- @sync
CREATE INDEX by_n ON counts (n); ALTER TABLE counts COMMENT 'counted', ALTER n SET DEFAULT 3; OPTIMIZE TABLE counts;
ALTER TABLE counts DROP PRIMARY KEY; ALTER TABLE counts ADD PRIMARY KEY (id);
INSERT INTO counts VALUES (3, 30);
