-- Values that stock changes in one phase or in both: labels, early years, zero dates, times in JSON, and the hour that repeats. Also try a JVM in another time zone.
-- @fix values
-- @must-run
-- @option server-time-zone: America/New_York
SET GLOBAL time_zone='America/New_York'; SET time_zone='+00:00', sql_mode='';
CREATE TABLE rare (id INT PRIMARY KEY, note CHAR(4), e ENUM('a,b', 'c\\d', 'it''s', ''), s SET('x', 'y\\', 'z'), d DATE, dt DATETIME(6), y YEAR, ts TIMESTAMP(6) NULL,
  since DATE NOT NULL DEFAULT '2001-02-03', doc JSON, last INT INVISIBLE);
INSERT INTO rare (id, e, s, d, dt, y, ts, since, doc, last) VALUES
  (1, 'a,b', 'x,y\\', '0069-12-31', '0099-01-02 03:04:05.000006', 0, '2021-11-07 05:30:00.5', '0000-00-00', JSON_OBJECT('at', TIMESTAMP '2020-01-02 03:04:05', 'on', DATE '2020-01-02'), 7),
  (2, 'c\\d', '', '0001-01-01', '1582-10-10 12:00:00', 2000, '2021-11-07 06:30:00.5', '2020-01-01', JSON_ARRAY(TIME '-01:02:03.04', TIMESTAMP '2020-01-02 03:04:05.0102', X'00FF'), 8),
  (3, 'it''s', 'z', '0000-00-00', '2021-03-14 02:30:00', NULL, 0, '0070-01-01', NULL, NULL);
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE unkeyed (note CHAR(4), n INT);
INSERT INTO unkeyed VALUES ('a', 1), ('b', 2);
-- @start
INSERT INTO rare (id, e, s, d, dt, y, ts, since, doc, last) SELECT id + 10, e, s, d, dt, y, ts, since, doc, last FROM rare;
UPDATE rare SET note = 'z';
INSERT INTO unkeyed VALUES ('c', 3);
