-- A route merges two shards, and only the first has a NOT NULL column. Right: the second's rows have NULL there, not 0.
-- @fix sink-nulls
-- @yaml route:
-- @yaml   - source-table: $DB.part_\.*
-- @yaml     sink-table: $DB.whole
-- @expect whole id,score: SELECT id, score FROM part_1 UNION ALL SELECT id, NULL FROM part_2
CREATE TABLE part_1 (id INT PRIMARY KEY, score INT NOT NULL);
CREATE TABLE part_2 (id INT PRIMARY KEY);
INSERT INTO part_1 VALUES (1, 5);
-- @start
INSERT INTO part_2 VALUES (2);
