-- One migration drops the last column and adds an unrelated one of the same type. In the log, that looks like a rename.
-- Right: nickname is NULL in rows 1 and 2, and never holds a fax number.
-- @must-run
-- @announces DropColumnEvent | fax
CREATE TABLE contacts (id int PRIMARY KEY, town text, fax text); ALTER TABLE contacts REPLICA IDENTITY FULL;
INSERT INTO contacts VALUES (1, 'north', 'fax-1');
-- @start
INSERT INTO contacts VALUES (2, 'south', 'fax-2');
-- @sync
BEGIN; ALTER TABLE contacts DROP COLUMN fax CASCADE; ALTER TABLE contacts ADD COLUMN nickname text NULL; COMMIT;
INSERT INTO contacts VALUES (3, 'west', 'third');
