-- Computed decimals. Right: half is 617283945.
-- @yaml transform:
-- @yaml   - source-table: $DB.sums
-- @yaml     projection: id, big / two AS half, price + price AS twice
-- @expect sums id,half,twice: SELECT id, big / two AS half, price + price AS twice FROM sums
CREATE TABLE sums (id INT PRIMARY KEY, big DECIMAL(10, 0) NOT NULL, two DECIMAL(10, 0) NOT NULL, price DECIMAL(8, 2) NOT NULL);
INSERT INTO sums VALUES (1, 1234567890, 2, 19.99);
-- @start
