-- A table that matches the pattern is made while streaming. Options: defaults.
-- A limit: the pattern is resolved at submission, so 'later' is not captured. 'early' gets both rows.
-- @absent later
CREATE TABLE early (id int PRIMARY KEY, note text); ALTER TABLE early REPLICA IDENTITY FULL;
INSERT INTO early VALUES (1, 'here');
-- @start
CREATE TABLE later (id int PRIMARY KEY, note text); ALTER TABLE later REPLICA IDENTITY FULL;
INSERT INTO later VALUES (1, 'first');
UPDATE later SET note = 'second';
INSERT INTO early VALUES (2, 'after');
