-- Columns are added, dropped and widened under lenient, below a transform. Right: each later row has its values by name.
-- @yaml transform:
-- @yaml   - source-table: $DB.parts
-- @yaml     projection: \*, id + 1 AS next_id
-- @expect parts id,next_id,size,label: SELECT id, id + 1, size, label FROM parts
CREATE TABLE parts (id INT PRIMARY KEY, gone VARCHAR(20) NOT NULL, size INT);
INSERT INTO parts VALUES (1, 'a text of some size', 1);
-- @start
ALTER TABLE parts DROP gone; INSERT INTO parts VALUES (2, 2);
ALTER TABLE parts MODIFY size BIGINT; INSERT INTO parts VALUES (3, 5000000000);
ALTER TABLE parts ADD label VARCHAR(20) AFTER id; UPDATE parts SET label = CONCAT('part number ', id);
