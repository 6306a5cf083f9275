-- An online schema change adds a column with a default, and lengthens another. Right: the new column is announced with its default, and the longer type is announced.
-- @fix swapped-table
-- @must-run
-- @option tables: $DB.posts,$DB.zz_mark
-- @absent _posts_old
CREATE TABLE posts (id INT PRIMARY KEY, title VARCHAR(5));
INSERT INTO posts VALUES (1, 'short');
-- @start
CREATE TABLE _posts_new LIKE posts;
ALTER TABLE _posts_new ADD stars INT NOT NULL DEFAULT 7, MODIFY title VARCHAR(200);
INSERT INTO _posts_new (id, title) SELECT * FROM posts;
RENAME TABLE posts TO _posts_old, _posts_new TO posts;
INSERT INTO posts VALUES (2, 'longer than five', 1);
