-- A root has REPLICA IDENTITY FULL, and a new partition does not inherit that. The stop must name the partition.
-- @stops (yaml sql) ALTER TABLE "public"."events_2" REPLICA IDENTITY FULL
-- @limit (own json) A user's own code gets Debezium's placeholders.
ALTER PUBLICATION dbz_publication SET (publish_via_partition_root = true);
CREATE TABLE events (id int PRIMARY KEY, note text) PARTITION BY RANGE (id); ALTER TABLE events REPLICA IDENTITY FULL;
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (100); ALTER TABLE events_1 REPLICA IDENTITY FULL;
INSERT INTO events VALUES (1, 'a'), (2, 'b');
-- @start
CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (100) TO (200);
INSERT INTO events VALUES (100, 'c');
UPDATE events SET note = 'd' WHERE id = 1;
-- @sync
DELETE FROM events WHERE id = 100;
