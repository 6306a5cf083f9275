-- The publication leaves out UPDATEs and DELETEs. Right: a refusal that names the setting, unless `debezium.skipped.operations` asks for that.
-- @refused dbz_publication | update, delete | debezium.skipped.operations
ALTER PUBLICATION dbz_publication SET (publish = 'insert');
CREATE TABLE stock (id int PRIMARY KEY, n int); ALTER TABLE stock REPLICA IDENTITY FULL;
INSERT INTO stock VALUES (1, 10), (2, 20);
-- @start
UPDATE stock SET n = 11 WHERE id = 1; DELETE FROM stock WHERE id = 2;
