-- A filter compares a BIGINT, a TINYINT and a DECIMAL with a plain number. Right: row 1 of each table, and no other.
-- @yaml transform:
-- @yaml   - source-table: $DB.by_tenant
-- @yaml     filter: tenant = 7
-- @yaml   - source-table: $DB.by_status
-- @yaml     filter: status <> 2
-- @yaml   - source-table: $DB.by_price
-- @yaml     filter: price = 10
-- @expect by_tenant id: SELECT id FROM by_tenant WHERE tenant = 7
-- @expect by_status id: SELECT id FROM by_status WHERE status <> 2
-- @expect by_price id: SELECT id FROM by_price WHERE price = 10
CREATE TABLE by_tenant (id INT PRIMARY KEY, tenant BIGINT NOT NULL);
CREATE TABLE by_status (id INT PRIMARY KEY, status TINYINT NOT NULL);
CREATE TABLE by_price (id INT PRIMARY KEY, price DECIMAL(8, 2) NOT NULL);
INSERT INTO by_tenant VALUES (1, 7), (2, 8); INSERT INTO by_status VALUES (1, 1), (2, 2); INSERT INTO by_price VALUES (1, 10), (2, 11);
-- @start
