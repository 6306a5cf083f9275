-- A key column is renamed under lenient. Right: the sink's key, which keeps the old name, still has each row's value.
-- @fix renamed-key
-- @expect users id,n: SELECT uid, n FROM users
CREATE TABLE users (id INT PRIMARY KEY, n INT);
INSERT INTO users VALUES (1, 1);
-- @start
ALTER TABLE users RENAME COLUMN id TO uid;
INSERT INTO users VALUES (2, 2), (3, 3); UPDATE users SET n = 9 WHERE uid = 1;
