-- A column is added, one is widened, one renamed and one dropped. Options: defaults. Right: the sink follows.
-- @must-run
-- @fix migrations
-- @stale carts | column n
CREATE TABLE carts (id int PRIMARY KEY, n int, label varchar(5), legacy text); ALTER TABLE carts REPLICA IDENTITY FULL;
INSERT INTO carts VALUES (1, 1, 'a', 'x');
-- @start
ALTER TABLE carts ADD COLUMN coupon text;
INSERT INTO carts VALUES (2, 2, 'b', 'y', 'spring');
-- @sync
ALTER TABLE carts ALTER COLUMN n TYPE bigint;
INSERT INTO carts VALUES (3, 5000000000, 'c', 'z', NULL);
-- @sync
ALTER TABLE carts RENAME COLUMN label TO tag;
INSERT INTO carts VALUES (4, 4, 'd', 'w', NULL);
-- @sync
ALTER TABLE carts DROP COLUMN legacy;
INSERT INTO carts VALUES (5, 5, 'e', NULL);
