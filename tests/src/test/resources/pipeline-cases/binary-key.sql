-- A BINARY(16) key at parallelism 2, with many changes of each row. Right: every row ends with hits 20.
-- @fix binary-key
-- @pipeline parallelism: 2
-- @expect visits n,hits: SELECT n, hits FROM visits
CREATE TABLE visits (id BINARY(16) PRIMARY KEY, n INT NOT NULL, hits INT NOT NULL);
INSERT INTO visits WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 200) SELECT UNHEX(MD5(n)), n, 0 FROM s;
-- @start
CREATE PROCEDURE churn() BEGIN DECLARE i INT DEFAULT 0; WHILE i < 20 DO UPDATE visits SET hits = hits + 1; SET i = i + 1; END WHILE; END;
CALL churn();
