-- Child rows that a foreign key deletes, moves or sets to NULL. Options: defaults.
-- A limit: the binlog has no rows for them. In the database, books ends as (20, 7) alone, and notes as (1, NULL).
-- @limit
-- @as-stock
CREATE TABLE shelves (id INT PRIMARY KEY);
CREATE TABLE books (id INT PRIMARY KEY, shelf INT, FOREIGN KEY (shelf) REFERENCES shelves (id) ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE notes (id INT PRIMARY KEY, shelf INT, FOREIGN KEY (shelf) REFERENCES shelves (id) ON DELETE SET NULL);
INSERT INTO shelves VALUES (1), (2); INSERT INTO books VALUES (10, 1), (20, 2); INSERT INTO notes VALUES (1, 1);
-- @start
DELETE FROM shelves WHERE id = 1;
UPDATE shelves SET id = 7 WHERE id = 2;
