-- An online schema change renames a column in the copy, and swaps it in. Right: row 1 has title 'kept'.
-- @must-run
-- @option tables: $DB.posts,$DB.zz_mark
-- @absent _posts_old
CREATE TABLE posts (id INT PRIMARY KEY, heading VARCHAR(20));
INSERT INTO posts VALUES (1, 'kept');
-- @start
CREATE TABLE _posts_new LIKE posts;
ALTER TABLE _posts_new RENAME COLUMN heading TO title;
INSERT INTO _posts_new SELECT * FROM posts;
RENAME TABLE posts TO _posts_old, _posts_new TO posts;
INSERT INTO posts VALUES (2, 'later');
