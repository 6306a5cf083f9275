source:
  type: mysql-cached
  # Keeps the operator's name, and so its dashboards, as they were under `type: mysql`.
  name: "Flink CDC Event Source: mysql"
  hostname: 127.0.0.1
  port: 3306
  username: cdc
  password: change-me
  tables: shop.\.*
  server-id: 5400-5404
  server-time-zone: UTC
  jdbc.properties.allowPublicKeyRetrieval: true
  # Optional: compare one record in 10,000 with the stock deserializer.
  schema-cache.verify-every: 10000

sink:
  type: values

pipeline:
  name: shop
  parallelism: 1
  schema.change.behavior: evolve
