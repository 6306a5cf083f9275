-- Other DDL spells a column's name in another letter case too.
-- @must-run
CREATE TABLE posts (id INT PRIMARY KEY, name VARCHAR(5), gone INT, note VARCHAR(5));
INSERT INTO posts VALUES (1, 'kept', 7, 'too');
-- @start
ALTER TABLE posts MODIFY NAME VARCHAR(20);
ALTER TABLE posts DROP COLUMN GONE, ADD stars INT AFTER NAME;
ALTER TABLE posts CHANGE NOTE remark VARCHAR(30), CHANGE NAME name VARCHAR(20);
INSERT INTO posts VALUES (2, 'longer than five', 3, 'longer than five');
