-- The primary key is dropped and made again with one more column while streaming, and then two rows share the old key. Options: defaults.
-- Right: rows (1, 1), (1, 2) and (2, 2) at the end; or a stop. A sink that still goes by id alone loses rows.
-- @stops public.members | [id, site] | Drop the sink's table
CREATE TABLE members (id int PRIMARY KEY, site int NOT NULL, role text); ALTER TABLE members REPLICA IDENTITY FULL;
INSERT INTO members VALUES (1, 1, 'owner'), (2, 1, 'guest');
-- @start
BEGIN; ALTER TABLE members DROP CONSTRAINT members_pkey; ALTER TABLE members ADD PRIMARY KEY (id, site); COMMIT;
INSERT INTO members VALUES (1, 2, 'guest'), (2, 2, 'owner');
-- @sync
DELETE FROM members WHERE id = 2 AND site = 1;
