-- A table with rows is attached as a partition, and does not change again. Right: a stop.
-- @noticed-later
-- @stops public.sales_2 | attached | with rows
-- @absent sales
CREATE TABLE sales (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (0) TO (10); ALTER TABLE sales_1 REPLICA IDENTITY FULL;
INSERT INTO sales VALUES (1, 'one');
-- @start
CREATE TABLE sales_2 (LIKE sales INCLUDING ALL); ALTER TABLE sales_2 REPLICA IDENTITY FULL; INSERT INTO sales_2 VALUES (11, 'two');
-- @then
ALTER TABLE sales ATTACH PARTITION sales_2 FOR VALUES FROM (10) TO (20);
