-- Two columns whose names differ only in letter case. Options: defaults.
-- Right: both values, or a clear error.
-- @fix twin-columns
-- @stops public.pairs | Column A | letter case
CREATE TABLE pairs (id int PRIMARY KEY, a int, last int);
ALTER TABLE pairs REPLICA IDENTITY FULL;
INSERT INTO pairs VALUES (1, 2, 3);
-- @remedy ALTER TABLE pairs RENAME "A" TO upper_a
-- @start
ALTER TABLE pairs ADD "A" int;
INSERT INTO pairs VALUES (2, 3, 4, 5);
