-- A one-off copy of a partitioned table whose partitions are not captured. Stock gives none of its rows.
-- @must-run
-- @option scan.startup.mode: snapshot
-- @option tables: $DB.public.(a|events|z)
-- @pipeline execution.runtime-mode: BATCH
-- @absent events_1
CREATE TABLE events (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (100);
INSERT INTO events VALUES (1, 'a'), (2, 'b');
CREATE TABLE a (id int PRIMARY KEY);
CREATE TABLE z (id int PRIMARY KEY);
INSERT INTO a VALUES (1);
INSERT INTO z VALUES (1);
-- @start
