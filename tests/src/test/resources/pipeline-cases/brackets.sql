-- Brackets in a projection and in a filter. Right: row 1 has total 9, and row 2 is filtered out.
-- @fix expressions
-- @yaml transform:
-- @yaml   - source-table: $DB.items
-- @yaml     projection: id, (a + b) * c AS total, a - (b - c) AS rest
-- @yaml   - source-table: $DB.flags
-- @yaml     filter: (x = 1 OR y = 1) AND z = 1
-- @expect items id,total,rest: SELECT id, (a + b) * c AS total, a - (b - c) AS rest FROM items
-- @expect flags id: SELECT id FROM flags WHERE (x = 1 OR y = 1) AND z = 1
CREATE TABLE items (id INT PRIMARY KEY, a INT NOT NULL, b INT NOT NULL, c INT NOT NULL);
CREATE TABLE flags (id INT PRIMARY KEY, x INT NOT NULL, y INT NOT NULL, z INT NOT NULL);
INSERT INTO items VALUES (1, 1, 2, 3); INSERT INTO flags VALUES (1, 0, 1, 1), (2, 1, 0, 0);
-- @start
INSERT INTO items VALUES (2, 10, 20, 30); INSERT INTO flags VALUES (3, 1, 1, 0);
