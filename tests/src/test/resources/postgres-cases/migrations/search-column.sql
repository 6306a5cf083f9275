-- A table with a full-text column, as Rails and Django make them. Stock cannot declare it. Right: the column's text.
-- @must-run
-- @fix text-types
-- @stock-hangs
CREATE TABLE articles (id int PRIMARY KEY, body text, words tsvector); ALTER TABLE articles REPLICA IDENTITY FULL;
INSERT INTO articles VALUES (1, 'red fox', to_tsvector('simple', 'red fox'));
-- @start
INSERT INTO articles VALUES (2, 'grey owl', to_tsvector('simple', 'grey owl'));
