-- A DECIMAL times an INT, which stock cannot compile. Right: net is 59.97.
-- @yaml transform:
-- @yaml   - source-table: $DB.items
-- @yaml     projection: id, price * qty AS net
-- @expect items id,net: SELECT id, price * qty AS net FROM items
CREATE TABLE items (id INT PRIMARY KEY, price DECIMAL(8, 2) NOT NULL, qty INT NOT NULL);
INSERT INTO items VALUES (1, 19.99, 3);
-- @start
