-- A UNIQUE key stands in for the primary one, and later holds NULLs. Right: stock's key until then, and then no key.
-- @stops unique_key_gets_null.invites | is now gone
CREATE TABLE invites (seq INT NOT NULL, voucher INT NULL, UNIQUE KEY one_voucher (voucher));
INSERT INTO invites VALUES (1, 0), (2, 5), (3, 6), (4, 7), (5, 8);
-- @option scan.incremental.snapshot.chunk.size: 2
-- @start
UPDATE invites SET seq = 9 WHERE voucher = 5;
-- @sync
INSERT INTO invites VALUES (6, NULL), (7, NULL);
