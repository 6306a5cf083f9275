-- A start-up script repeats CREATE TABLE IF NOT EXISTS ... LIKE for a table that exists, with its columns in another order. The server changes nothing, but logs it. Options: defaults.
-- Right: sales row 2 has qty 3 and cents 450, and row 1 has qty 5 and cents 900.
-- @must-run
-- @fix repeated-create
CREATE TABLE pattern (id INT PRIMARY KEY, cents INT, qty INT);
CREATE TABLE sales (id INT PRIMARY KEY, qty INT, cents INT);
INSERT INTO pattern VALUES (1, 0, 0); INSERT INTO sales VALUES (1, 2, 900);
-- @start
CREATE TABLE IF NOT EXISTS sales LIKE pattern;
INSERT INTO sales (id, qty, cents) VALUES (2, 3, 450);
UPDATE sales SET qty = 5 WHERE id = 1;
