-- A copy that was made with another name for one column takes a table's place. No DDL says whether that is a rename.
-- @option tables: $DB.posts,$DB.zz_mark
-- @stops swap_of_unknown_kind.posts | heading | title | no statement says
-- @absent posts_before
CREATE TABLE posts (id INT PRIMARY KEY, heading VARCHAR(20));
INSERT INTO posts VALUES (1, 'kept');
-- @start
CREATE TABLE posts_next (id INT PRIMARY KEY, title VARCHAR(20));
INSERT INTO posts_next SELECT * FROM posts;
RENAME TABLE posts TO posts_before, posts_next TO posts;
INSERT INTO posts VALUES (2, 'later');
