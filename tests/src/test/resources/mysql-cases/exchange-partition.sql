-- EXCHANGE PARTITION brings row 5 into a captured table, and logs no row. Right: a stop that names both tables.
-- @stops exchange_partition.swapped | exchange_partition.spare
CREATE TABLE swapped (id INT PRIMARY KEY, n INT) PARTITION BY RANGE (id) (PARTITION early VALUES LESS THAN (10), PARTITION later VALUES LESS THAN (20));
CREATE TABLE spare (id INT PRIMARY KEY, n INT);
INSERT INTO swapped VALUES (1, 100), (11, 110); INSERT INTO spare VALUES (5, 500);
-- @start
ALTER TABLE swapped EXCHANGE PARTITION early WITH TABLE spare;
