source:
  type: postgres-cached
  name: "Flink CDC Event Source: postgres"
  hostname: 127.0.0.1
  port: 5432
  username: cdc
  password: change-me
  tables: shop.public.\.*
  decoding.plugin.name: pgoutput
  slot.name: shop

sink:
  type: values

pipeline:
  name: shop
  parallelism: 1
