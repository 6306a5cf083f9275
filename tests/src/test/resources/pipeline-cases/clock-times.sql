-- Fractions of a TIME, and a DATETIME that New York's clocks skip. Right: each value as stored.
-- @fix sink-times
-- @zone America/New_York
-- @expect shifts id,starts,noted: SELECT id, CAST(starts AS CHAR), CAST(noted AS CHAR) FROM shifts
CREATE TABLE shifts (id INT PRIMARY KEY, starts TIME(3), noted DATETIME(6));
INSERT INTO shifts VALUES (1, '10:00:00.123', '2024-03-10 02:30:00.000001');
-- @start
