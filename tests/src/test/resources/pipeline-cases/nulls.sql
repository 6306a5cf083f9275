-- NULL in a comparison and in arithmetic. Right: the filter drops the row with no name, and more is NULL where n is.
-- @yaml transform:
-- @yaml   - source-table: $DB.named
-- @yaml     filter: name <> 'test'
-- @yaml   - source-table: $DB.counted
-- @yaml     projection: id, n + 1 AS more
-- @expect named id: SELECT id FROM named WHERE name <> 'test'
-- @expect counted id,more: SELECT id, n + 1 AS more FROM counted
CREATE TABLE named (id INT PRIMARY KEY, name VARCHAR(9));
CREATE TABLE counted (id INT PRIMARY KEY, n INT);
INSERT INTO named VALUES (1, 'real'), (2, 'test'); INSERT INTO counted VALUES (1, 1);
-- @start
INSERT INTO named VALUES (3, NULL);
-- @sync
INSERT INTO counted VALUES (2, NULL);
