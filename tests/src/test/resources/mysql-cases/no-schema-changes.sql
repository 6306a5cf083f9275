-- A table changes while the source gives no schema changes.
-- Right: the declared columns, for as long as their types hold the values.
-- @option schema-change.enabled: false
-- @absent parts.weight
-- @stops (yaml) no_schema_changes.parts | Column price | declared INT | INT64
CREATE TABLE parts (id INT PRIMARY KEY, price INT, cost DECIMAL(6,2));
INSERT INTO parts VALUES (1, 100, 1.5);
-- @start
ALTER TABLE parts ADD weight INT AFTER id, MODIFY price BIGINT, MODIFY cost DECIMAL(24,4);
INSERT INTO parts VALUES (2, 7, -200, 2.25);
-- @sync
INSERT INTO parts VALUES (3, 7, 5000000000, 1);
