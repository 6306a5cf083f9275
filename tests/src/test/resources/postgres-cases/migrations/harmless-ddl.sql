-- DDL that changes no row and no key. Right: stock's events, and no table is stale.
-- @must-run
-- @as-stock
CREATE TABLE notes (id int PRIMARY KEY, body text, n int); ALTER TABLE notes REPLICA IDENTITY FULL;
INSERT INTO notes VALUES (1, 'one', 1);
-- @start
CREATE INDEX ON notes (n); ALTER TABLE notes ALTER n SET NOT NULL, ALTER body SET DEFAULT 'none'; INSERT INTO notes VALUES (2, 'two', 2);
-- @sync
BEGIN; ALTER TABLE notes DROP CONSTRAINT notes_pkey; ALTER TABLE notes ADD PRIMARY KEY (id) INCLUDE (n); COMMIT;
CLUSTER notes USING notes_pkey; ANALYZE notes; INSERT INTO notes VALUES (3, 'three', 3);
