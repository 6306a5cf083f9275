-- No primary key, and a UNIQUE key on a column that holds several NULLs. Debezium takes such a key for the primary one.
-- Right: every row, with NULL kept apart from 0, in both phases; or a stop.
-- @option scan.incremental.snapshot.chunk.key-column: $DB.invites:seq
-- @fix nullable-key
CREATE TABLE invites (seq INT NOT NULL, voucher INT NULL, note VARCHAR(9), UNIQUE KEY one_voucher (voucher));
INSERT INTO invites VALUES (1, 0, 'zero'), (2, NULL, 'first'), (3, NULL, 'second');
-- @start
INSERT INTO invites VALUES (4, NULL, 'third'), (5, 7, 'seven');
UPDATE invites SET note = 'changed' WHERE seq = 2;
DELETE FROM invites WHERE seq = 3;
