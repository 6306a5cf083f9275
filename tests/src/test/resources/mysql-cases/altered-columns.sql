-- Columns are moved and redefined while streaming, and a table is made with types that SHOW CREATE TABLE would name otherwise. Options: defaults.
-- @fix altered-columns
-- @must-run
ALTER DATABASE $DB CHARSET latin1;
CREATE TABLE moved (id INT PRIMARY KEY, a INT, b INT NOT NULL, c VARCHAR(9) CHARSET utf8mb4, raw BINARY(4), share FLOAT(7,2)) CHARSET latin1;
INSERT INTO moved VALUES (1, 10, 20, 'x', NULL, NULL);
CREATE TABLE made (id INT PRIMARY KEY, town VARCHAR(9), r REAL, n INTEGER UNSIGNED, f FLOAT(10), yes BOOLEAN);
-- @start
ALTER TABLE moved MODIFY a INT AFTER b;
INSERT INTO moved (id, a, b, c) VALUES (2, 11, 21, 'y');
-- @sync
ALTER TABLE moved CHANGE c town VARCHAR(9) FIRST, MODIFY b INT, MODIFY raw BINARY, MODIFY share FLOAT;
INSERT INTO moved (id, a, b, town, raw, share) VALUES (3, 12, NULL, 'Málaga', 'r', 1.1);
CREATE TABLE typed (id INT PRIMARY KEY, town VARCHAR(9), r REAL, n INTEGER UNSIGNED, f FLOAT(10), yes BOOLEAN);
RENAME TABLE made TO unused, typed TO made; DROP TABLE unused;
INSERT INTO made VALUES (1, 'Málaga', 0.30000000000000004, 4294967295, 1.1, TRUE);
