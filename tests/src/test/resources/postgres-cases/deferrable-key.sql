-- One statement shifts a DEFERRABLE primary key, so two rows share a key for a moment; and a plain key update. Options: defaults.
-- A limit: the events are faithful, and a keyed sink loses rows. In the database, steps ends as (2, wash), (3, dry), (4, fold); plain ends as (9, one).
-- @limit
CREATE TABLE steps (pos int PRIMARY KEY DEFERRABLE, name text);
CREATE TABLE plain (id int PRIMARY KEY, name text);
ALTER TABLE steps REPLICA IDENTITY FULL; ALTER TABLE plain REPLICA IDENTITY FULL;
INSERT INTO steps VALUES (1, 'wash'), (2, 'dry'), (3, 'fold'); INSERT INTO plain VALUES (1, 'one');
-- @start
UPDATE steps SET pos = pos + 1;
UPDATE plain SET id = 9;
