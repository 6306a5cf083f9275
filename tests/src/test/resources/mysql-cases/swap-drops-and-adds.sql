-- An online schema change drops one column of the copy and adds another. Right: row 1 has no nickname.
-- @must-run
-- @option tables: $DB.people,$DB.zz_mark
-- @absent _people_old
CREATE TABLE people (id INT PRIMARY KEY, fax VARCHAR(20), age INT NOT NULL);
INSERT INTO people VALUES (1, '555', 30);
-- @start
CREATE TABLE _people_new (id INT PRIMARY KEY, fax VARCHAR(20), age INT NOT NULL);
ALTER TABLE _people_new DROP fax, ADD nickname VARCHAR(20), MODIFY age BIGINT NULL;
INSERT INTO _people_new (id, age) SELECT id, age FROM people;
RENAME TABLE people TO _people_old, _people_new TO people;
INSERT INTO people VALUES (2, NULL, 'Al'), (3, 5000000000, NULL);
