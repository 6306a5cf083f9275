-- Debezium is told to warn of a failure and go on. Stock gives the row, with NULLs in the array. Right: a stop, or the row; never no row.
-- @stops public.grids | Column cells | several dimensions
-- @option debezium.event.processing.failure.handling.mode: warn
CREATE TABLE grids (id int PRIMARY KEY, note text, cells int[]); ALTER TABLE grids REPLICA IDENTITY FULL;
INSERT INTO grids VALUES (1, 'flat', '{1,2}');
-- @remedy DELETE FROM grids WHERE id = 2
-- @start
INSERT INTO grids VALUES (2, 'deep', '{{1,2},{3,4}}');
