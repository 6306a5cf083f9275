-- Arrays that Debezium leaves out, or whose elements the driver changes; and a numeric too wide for a DECIMAL. Options: defaults.
-- @must-run
-- @absent (own json) lists.spans lists.blobs
CREATE TABLE lists (id int PRIMARY KEY, spans interval[], blobs bytea[], days date[], at timestamptz[], times time(0)[], amounts numeric[], wide numeric(50,2), whole numeric(38,0), last text);
ALTER TABLE lists REPLICA IDENTITY FULL;
INSERT INTO lists VALUES (1, '{"1 day 00:00:01.5",NULL}', ARRAY['\x00ff'::bytea, NULL], '{"0044-03-15 BC",1582-10-10,infinity}', '{"1890-01-01 00:00:00.5+00",NULL}', '{01:02:03}',
  '{1.5,0.001,12345678901234567890123456789012345678901}', 0.01, 7, 'end');
-- @start
-- @replay
