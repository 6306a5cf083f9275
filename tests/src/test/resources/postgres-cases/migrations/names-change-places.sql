-- One migration gives a column the name of a later one, which it renames, drops or swaps with it. Right: each value stays with its column.
-- @must-run
CREATE TABLE prices (id int PRIMARY KEY, a int, b text, c int, d text); ALTER TABLE prices REPLICA IDENTITY FULL;
INSERT INTO prices VALUES (1, 1, 'two', 3, 'four');
-- @start
BEGIN; ALTER TABLE prices RENAME b TO e; ALTER TABLE prices RENAME a TO b; ALTER TABLE prices DROP d; ALTER TABLE prices RENAME c TO d; COMMIT;
INSERT INTO prices VALUES (2, 5, 'six', 7);
-- @sync
BEGIN; ALTER TABLE prices RENAME b TO t; ALTER TABLE prices RENAME e TO b; ALTER TABLE prices RENAME t TO e; COMMIT;
INSERT INTO prices VALUES (3, 8, 'nine', 10);
