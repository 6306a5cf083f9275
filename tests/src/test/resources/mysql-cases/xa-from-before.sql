-- An XA transaction is prepared before the job starts, and rolled back after its snapshot. Stock is right. Right: no change at all.
-- @must-run
CREATE TABLE seats (id INT PRIMARY KEY, n INT);
INSERT INTO seats VALUES (1, 10), (2, 20);
XA START 'early'; INSERT INTO seats VALUES (3, 30); DELETE FROM seats WHERE id = 1; XA END 'early'; XA PREPARE 'early';
-- @start
XA ROLLBACK 'early';
