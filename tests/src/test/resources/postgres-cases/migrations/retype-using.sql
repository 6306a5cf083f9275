-- A limit: ALTER COLUMN TYPE ... USING rewrites every value, and the log shows nothing of that.
-- Right after a re-read: row 1 has amount 1200 and handle 'mixed'.
-- @stale fees | column amount
-- @stale logins | column handle
CREATE TABLE fees (id int PRIMARY KEY, amount int); ALTER TABLE fees REPLICA IDENTITY FULL;
CREATE TABLE logins (id int PRIMARY KEY, handle text); ALTER TABLE logins REPLICA IDENTITY FULL;
INSERT INTO fees VALUES (1, 12); INSERT INTO logins VALUES (1, 'MiXeD');
-- @start
ALTER TABLE fees ALTER COLUMN amount TYPE bigint USING amount * 100;
INSERT INTO fees VALUES (2, 350);
-- @sync
ALTER TABLE logins ALTER COLUMN handle TYPE text USING lower(handle);
INSERT INTO logins VALUES (2, 'plain');
