-- The job keeps the publication's tables itself, and the publication gives a partitioned table by its root.
-- @must-run
-- @option tables: $DB.public.events,$DB.public.zz_mark
-- @option debezium.publication.autocreate.mode: filtered
CREATE TABLE events (id int PRIMARY KEY, note text) PARTITION BY RANGE (id); ALTER TABLE events REPLICA IDENTITY FULL;
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (100); ALTER TABLE events_1 REPLICA IDENTITY FULL;
DROP PUBLICATION dbz_publication; CREATE PUBLICATION dbz_publication FOR TABLE events, zz_mark WITH (publish_via_partition_root);
-- @start
INSERT INTO events VALUES (1, 'a'), (2, 'b'); UPDATE events SET note = 'c' WHERE id = 1;
