SET 'execution.checkpointing.interval' = '10 s';

CREATE TABLE orders (
  id BIGINT,
  customer STRING,
  total DECIMAL(12, 2),
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'mysql-cdc-cached',
  'hostname' = '127.0.0.1',
  'port' = '3306',
  'username' = 'cdc',
  'password' = 'change-me',
  'database-name' = 'shop',
  'table-name' = 'orders',
  'server-time-zone' = 'UTC'
);

CREATE TABLE console WITH ('connector' = 'print') LIKE orders (EXCLUDING OPTIONS);

INSERT INTO console SELECT * FROM orders;
