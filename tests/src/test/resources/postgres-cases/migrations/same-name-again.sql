-- A column is dropped and added again, and another gives its name to a new one. Right: the old rows have the new default, and the job runs.
-- @must-run
CREATE TABLE tickets (id int PRIMARY KEY, town text, state text); ALTER TABLE tickets REPLICA IDENTITY FULL;
INSERT INTO tickets VALUES (1, 'north', 'old');
-- @start
BEGIN; ALTER TABLE tickets DROP state; ALTER TABLE tickets ADD state text DEFAULT 'fresh'; COMMIT;
INSERT INTO tickets VALUES (2, 'south', 'open');
-- @sync
BEGIN; ALTER TABLE tickets RENAME town TO former; ALTER TABLE tickets ADD town text; COMMIT;
INSERT INTO tickets VALUES (3, 'west', 'open', 'east');
