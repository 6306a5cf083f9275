-- A TINYINT(1) that holds a status. Options: defaults.
-- Right: 2, or a stop when it comes.
-- @stops (yaml) status_flag.jobs | Column state | BOOLEAN | treat-tinyint1-as-boolean.enabled
CREATE TABLE jobs (id INT PRIMARY KEY, state TINYINT(1));
INSERT INTO jobs VALUES (1, 0), (2, 1);
-- @remedy ALTER TABLE jobs MODIFY state SMALLINT
-- @start
INSERT INTO jobs VALUES (3, 1);
-- @sync
INSERT INTO jobs VALUES (4, 2);
