-- The primary key gains a column while streaming, and then two rows share the old key. Options: defaults.
-- Right: rows (1, 1), (1, 2) and (2, 2) at the end; or a stop. A sink that still goes by id alone loses rows.
-- @stops (yaml sql) members | [id, site]
CREATE TABLE members (id INT NOT NULL, site INT NOT NULL, role VARCHAR(9), PRIMARY KEY (id));
INSERT INTO members VALUES (1, 1, 'owner'), (2, 1, 'guest');
-- @start
ALTER TABLE members DROP PRIMARY KEY, ADD PRIMARY KEY (id, site);
INSERT INTO members VALUES (1, 2, 'guest'), (2, 2, 'owner');
-- @sync
DELETE FROM members WHERE id = 2 AND site = 1;
