-- The catalog is several migrations ahead of the log, since all are one transaction. Right: each is announced as it was.
-- @must-run
CREATE TABLE visits (id int PRIMARY KEY, a text, b text, c varchar(5)); ALTER TABLE visits REPLICA IDENTITY FULL;
INSERT INTO visits VALUES (1, 'a', 'b', 'c');
-- @start
BEGIN;
ALTER TABLE visits RENAME a TO first; INSERT INTO visits VALUES (2, 'a', 'b', 'c');
ALTER TABLE visits ADD passing int; INSERT INTO visits VALUES (3, 'a', 'b', 'c', 1);
ALTER TABLE visits RENAME first TO second; ALTER TABLE visits DROP b; INSERT INTO visits VALUES (4, 'a', 'c', 1);
ALTER TABLE visits DROP passing, ADD flag boolean DEFAULT true NOT NULL, ADD later int; ALTER TABLE visits ALTER later SET DEFAULT 5;
ALTER TABLE visits ALTER c TYPE varchar(20), ADD at timestamptz DEFAULT now(), ADD day date DEFAULT '2026-03-01', ADD price numeric(6,2) DEFAULT 1.5;
INSERT INTO visits VALUES (5, 'a', 'a longer text');
COMMIT;
