-- A parent whose child is not captured, with the log followed. Its child's rows come in the snapshot, and the child's first change stops the job.
-- @option tables: $DB.public.samples,$DB.public.zz_mark
-- @absent chunk_1
-- @select samples: SELECT * FROM samples
-- @stops public.chunk_1 | inherits from the captured table public.samples
CREATE TABLE samples (id int PRIMARY KEY, n int); ALTER TABLE samples REPLICA IDENTITY FULL;
CREATE TABLE chunk_1 () INHERITS (samples);
INSERT INTO chunk_1 VALUES (1, 10), (2, 20);
-- @remedy ALTER TABLE chunk_1 ADD PRIMARY KEY (id), REPLICA IDENTITY FULL
-- @remedy-option tables: $DB.public.\.*
-- @start
INSERT INTO samples VALUES (3, 30);
-- @sync
INSERT INTO chunk_1 VALUES (4, 40);
