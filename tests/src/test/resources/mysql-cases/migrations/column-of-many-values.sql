-- New columns whose value differs from row to row, and some with an implicit default. Right: only the former are stale.
-- @stale doubled | twice
-- @stale tagged | tag
CREATE TABLE doubled (id INT PRIMARY KEY); CREATE TABLE tagged LIKE doubled; CREATE TABLE plain LIKE doubled;
INSERT INTO doubled VALUES (1), (2); INSERT INTO tagged VALUES (1); INSERT INTO plain VALUES (1);
-- @start
ALTER TABLE doubled ADD twice INT AS (2 * id) STORED NOT NULL;
ALTER TABLE tagged ADD tag INT DEFAULT (id + 7);
ALTER TABLE plain ADD (size ENUM('s', 'm') NOT NULL, price DECIMAL(6,2) NOT NULL, sold BOOLEAN NOT NULL, body TEXT NOT NULL, seen TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP);
