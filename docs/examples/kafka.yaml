source:
  type: mysql-cached
  hostname: 127.0.0.1
  port: 3306
  username: cdc
  password: change-me
  tables: shop.\.*
  server-time-zone: UTC
  jdbc.properties.allowPublicKeyRetrieval: true

transform:
  - source-table: shop.orders
    projection: \*, quantity + 1 AS with_gift
    filter: quantity > 0

sink:
  type: kafka-cached
  properties.bootstrap.servers: 127.0.0.1:9092

pipeline:
  name: shop
  parallelism: 1
