-- A limit: DROP and TRUNCATE PARTITION log no row. Under `lenient` the sink keeps the rows, as it does after a TRUNCATE, and the table is listed as stale.
-- Right after a re-read that empties the sink's table: row 1 has left both tables.
-- @stale dropped | partition
-- @stale emptied | partition
CREATE TABLE dropped (id INT PRIMARY KEY, n INT) PARTITION BY RANGE (id) (PARTITION early VALUES LESS THAN (10), PARTITION later VALUES LESS THAN (20));
CREATE TABLE emptied LIKE dropped;
INSERT INTO dropped VALUES (1, 100), (11, 110); INSERT INTO emptied SELECT * FROM dropped;
-- @start
ALTER TABLE dropped ADD PARTITION (PARTITION coming VALUES LESS THAN (30));
INSERT INTO dropped VALUES (21, 210);
-- @sync
ALTER TABLE dropped DROP PARTITION early;
ALTER TABLE emptied TRUNCATE PARTITION early;
