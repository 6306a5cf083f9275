-- An UPDATE takes one row out of a filter, and brings another in. Flink CDC 3.6 is right. Right: row 2 alone.
-- @fix filtered-update
-- @yaml transform:
-- @yaml   - source-table: $DB.tickets
-- @yaml     filter: state = 'open'
-- @expect tickets id,state: SELECT id, state FROM tickets WHERE state = 'open'
CREATE TABLE tickets (id INT PRIMARY KEY, state VARCHAR(9) NOT NULL);
INSERT INTO tickets VALUES (1, 'open'), (2, 'new');
-- @start
UPDATE tickets SET state = 'closed' WHERE id = 1; UPDATE tickets SET state = 'open' WHERE id = 2;
