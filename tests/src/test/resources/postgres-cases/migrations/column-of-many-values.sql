-- New columns whose value differs from row to row, and a table that takes another's name with its rows. Right: each table is stale.
-- @stale numbered | serial_no
-- @stale drawn | lot
-- @stale swapped | another table
-- @absent spare
CREATE TABLE numbered (id int PRIMARY KEY); CREATE TABLE drawn (id int PRIMARY KEY); CREATE TABLE swapped (id int PRIMARY KEY); ALTER TABLE numbered REPLICA IDENTITY FULL; ALTER TABLE drawn REPLICA IDENTITY FULL; ALTER TABLE swapped REPLICA IDENTITY FULL;
INSERT INTO numbered VALUES (1), (2); INSERT INTO drawn VALUES (1); INSERT INTO swapped VALUES (1);
-- @start
ALTER TABLE numbered ADD serial_no int GENERATED ALWAYS AS IDENTITY; INSERT INTO numbered VALUES (3);
ALTER TABLE drawn ADD lot float8 DEFAULT random(); INSERT INTO drawn VALUES (2);
BEGIN; CREATE TABLE spare (id int PRIMARY KEY); ALTER TABLE spare REPLICA IDENTITY FULL; INSERT INTO spare VALUES (1), (5);
DROP TABLE swapped; ALTER TABLE spare RENAME TO swapped; COMMIT;
INSERT INTO swapped VALUES (6);
