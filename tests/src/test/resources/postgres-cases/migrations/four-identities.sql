-- Four tables lack a full identity, and two have changed. Right: one stop that names all four, after which the job runs.
-- @stops "public"."a" REPLICA | "public"."b" REPLICA | "public"."c" REPLICA | "public"."d" REPLICA
CREATE TABLE a (id int PRIMARY KEY, n int); CREATE TABLE b (LIKE a INCLUDING ALL); CREATE TABLE c (LIKE a INCLUDING ALL); CREATE TABLE d (LIKE a INCLUDING ALL);
INSERT INTO a VALUES (1, 1), (2, 2); INSERT INTO b SELECT * FROM a;
UPDATE b SET n = 3; SELECT pg_stat_force_next_flush();
-- @start
BEGIN; DELETE FROM a WHERE id = 1; UPDATE b SET n = 4; COMMIT;
