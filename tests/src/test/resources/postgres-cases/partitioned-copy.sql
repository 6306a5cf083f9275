-- A one-off copy of a partitioned table whose partitions are not captured. Stock gives no rows, and never ends.
-- @stock-hangs
-- @must-run
-- @option scan.startup.mode: snapshot
-- @option tables: $DB.public.events
-- @absent events_1
CREATE TABLE events (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (100);
INSERT INTO events VALUES (1, 'a'), (2, 'b');
-- @start
