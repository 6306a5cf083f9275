-- Next month's partitions, made in both usual ways. Right: each comes under its own name.
-- @fix partitions
-- @must-run
-- @absent sales
CREATE TABLE sales (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (0) TO (10); ALTER TABLE sales_1 REPLICA IDENTITY FULL;
INSERT INTO sales VALUES (1, 'one');
-- @start
CREATE TABLE sales_2 PARTITION OF sales FOR VALUES FROM (10) TO (20); ALTER TABLE sales_2 REPLICA IDENTITY FULL;
CREATE TABLE sales_3 (LIKE sales INCLUDING ALL); ALTER TABLE sales_3 REPLICA IDENTITY FULL;
-- @sync
ALTER TABLE sales ATTACH PARTITION sales_3 FOR VALUES FROM (20) TO (30);
INSERT INTO sales VALUES (11, 'two'), (21, 'three');
-- @sync
ALTER TABLE sales ADD n int DEFAULT 7;
UPDATE sales SET id = id + 1;
