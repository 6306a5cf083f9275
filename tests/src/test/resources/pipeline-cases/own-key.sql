-- A transform names another key, and an UPDATE changes it. Right: the row under the old key is deleted.
-- @fix transformed-key
-- @yaml transform:
-- @yaml   - source-table: $DB.accounts
-- @yaml     projection: \*
-- @yaml     primary-keys: handle
-- @expect accounts handle,id: SELECT handle, id FROM accounts
CREATE TABLE accounts (id INT PRIMARY KEY, handle VARCHAR(9) NOT NULL UNIQUE);
INSERT INTO accounts VALUES (1, 'old');
-- @start
UPDATE accounts SET handle = 'new';
