-- Other types that stock cannot declare, in the snapshot and in a new column. Right: the server's text.
-- @must-run
-- @stock-hangs
CREATE TYPE pair AS (a int, b text);
CREATE TABLE odd (id int PRIMARY KEY, at timetz, area box, two pair, query tsquery); ALTER TABLE odd REPLICA IDENTITY FULL;
INSERT INTO odd VALUES (1, '10:11:12.5+05:45', '(1,1),(2,2)', (1, 'x y'), 'red & fox'), (2, NULL, NULL, NULL, NULL);
-- @start
-- @replay
-- @sync
ALTER TABLE odd ADD words tsvector;
UPDATE odd SET words = to_tsvector('simple', 'grey owl');
