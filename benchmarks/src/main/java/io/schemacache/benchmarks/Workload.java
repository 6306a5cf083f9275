package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.PostgresServer;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.flink.util.StringUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/** What the pipeline benchmark has a server write, and how each source then reads it. */
enum Workload {
  UPDATES("UPDATEs, 100 rows per statement", 1_500_000),
  TRANSACTIONS("One UPDATE per transaction, GTIDs on", 800_000),
  INSERTS("INSERTs", 2_000_000, SourceSetup.PLANS_OFF),
  REWRITES("UPDATEs of every column", 1_000_000, SourceSetup.PLANS_OFF),
  CHINESE("UPDATEs with Chinese text", 800_000, SourceSetup.PLANS_OFF),
  TABLES("1,000 tables, 10 rows per statement", 1_000_000, SourceSetup.PLANS_OFF),
  SNAPSHOT("Snapshot", 600_000, SourceSetup.STOCK_POLLING),
  TEXT_SNAPSHOT("Snapshot with a text key", 400_000),
  TEXT_BUSY_SNAPSHOT("Snapshot with a text key, and 200 UPDATEs a second", 400_000),
  TRANSFORM("UPDATEs, with a transform", 600_000),
  KAFKA("UPDATEs into Kafka", 1_200_000),
  KAFKA_TRANSFORM("UPDATEs into Kafka, with a transform", 1_200_000),
  DORIS("UPDATEs into a stand-in for Doris", 1_500_000),
  DORIS_TRANSFORM("UPDATEs into a stand-in for Doris, with a transform", 1_500_000),
  DORIS_FILTER(
      "UPDATEs into a stand-in for Doris, with a filter that drops nine in ten", 1_500_000),
  DORIS_COMPUTED("UPDATEs into a stand-in for Doris, with ten computed columns", 1_200_000),
  DORIS_TABLES("1,000 tables into a stand-in for Doris", 1_000_000),
  DORIS_DROPPED("UPDATEs into a stand-in for Doris, after a DROP COLUMN under lenient", 1_500_000),
  DORIS_SNAPSHOT("Snapshot into a stand-in for Doris", 600_000),
  PAIMON_TRANSFORM("UPDATEs into Paimon, with a transform", 600_000),
  POSTGRES("Postgres UPDATEs, 100 rows per statement", 1_000_000),
  POSTGRES_TRANSACTIONS("Postgres, one UPDATE per transaction", 600_000),
  POSTGRES_INSERTS("Postgres INSERTs", 1_200_000, SourceSetup.PGOUTPUT_OFF),
  POSTGRES_REWRITES("Postgres UPDATEs of every column", 700_000, SourceSetup.PGOUTPUT_OFF),
  POSTGRES_TYPES(
      "Postgres UPDATEs with timestamptz, jsonb and uuid", 700_000, SourceSetup.PGOUTPUT_OFF),
  POSTGRES_NUMERIC("Postgres UPDATEs with timestamptz and a bare numeric", 700_000),
  POSTGRES_TABLES("Postgres, 200 tables, 10 rows per statement", 700_000, SourceSetup.PGOUTPUT_OFF),
  POSTGRES_SNAPSHOT("Postgres snapshot", 500_000, SourceSetup.STOCK_POLLING),
  POSTGRES_TEXT_SNAPSHOT("Postgres snapshot with a text key", 400_000),
  POSTGRES_TEXT_BUSY_SNAPSHOT(
      "Postgres snapshot with a text key, and 200 UPDATEs a second", 400_000),
  POSTGRES_KAFKA("Postgres UPDATEs into Kafka", 600_000),
  POSTGRES_KAFKA_TRANSFORM("Postgres UPDATEs into Kafka, with a transform", 600_000),
  POSTGRES_DORIS("Postgres UPDATEs into a stand-in for Doris", 700_000),
  POSTGRES_DORIS_TRANSFORM("Postgres UPDATEs into a stand-in for Doris, with a transform", 600_000),
  // The rows of these are 1,000 for each table. CatalogBenchmark times them.
  CATALOG_1("Postgres, one table", 1_000),
  CATALOG_200("Postgres, 200 tables", 200_000),
  CATALOG_1000("Postgres, 1,000 tables", 1_000_000),
  // The rows of these are those of the one table. RereadBenchmark times them.
  REREAD("MySQL, one table of 1,000 is read again", 300_000),
  POSTGRES_REREAD("Postgres, one table of 1,000 is read again", 300_000);

  private static final int BATCH = 100;

  final String title;
  final int rows;

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  final List<SourceSetup> setups;

  Workload(String title, int rows, SourceSetup... more) {
    this.title = title;
    this.rows = rows;
    this.setups =
        Stream.of(List.of(SourceSetup.STOCK), List.of(more), List.of(SourceSetup.CACHED))
            .flatMap(List::stream)
            .toList();
  }

  String type() {
    return name().startsWith("POSTGRES") || timesCatalog() ? "postgres" : "mysql";
  }

  /** Returns the types of the official connectors that it needs. */
  List<String> connectors() {
    return Stream.of(type(), "kafka", "doris", "paimon")
        .filter(type -> type.equals(type()) || name().contains(type.toUpperCase(Locale.ROOT)))
        .toList();
  }

  boolean hasRealSink() {
    return connectors().size() > 1;
  }

  SinkServer startSink() throws Exception {
    return connectors().contains("kafka")
        ? new KafkaBroker()
        : connectors().contains("doris")
            ? new StandInDoris()
            : connectors().contains("paimon") ? new PaimonWarehouse() : SinkServer.COUNTING;
  }

  /** Returns how many rows of the source stand behind one in the sink. */
  int rowsPerKeptRow() {
    return this == DORIS_FILTER ? 10 : 1;
  }

  boolean timesCatalog() {
    return name().startsWith("CATALOG");
  }

  boolean timesReread() {
    return name().endsWith("REREAD");
  }

  boolean readsLog() {
    return !name().endsWith("SNAPSHOT") && !timesCatalog() && !timesReread();
  }

  DatabaseServer startServer() throws Exception {
    if (type().equals("postgres")) {
      // Autovacuum would take a core in the middle of a run.
      return new PostgresServer("--autovacuum=off");
    }
    return this == TRANSACTIONS ? new MySqlServer(MySqlServer.gtids()) : new MySqlServer();
  }

  /** Writes that many rows or row changes, a multiple of 1,000. */
  void fill(DatabaseServer server, int count) throws SQLException {
    SqlTable hot =
        this == CHINESE ? new SqlTable("hot", ColumnType.withProse(50)) : SqlTable.mixed("hot");
    SqlTable model = SqlTable.mixed("model");
    try (Connection connection = server.connect();
        Statement sql = connection.createStatement()) {
      if (type().equals("mysql")) {
        sql.execute("CREATE DATABASE bench; USE bench; SET sql_log_bin = 0");
      }
      switch (this) {
        case UPDATES,
            CHINESE,
            TRANSFORM,
            KAFKA,
            KAFKA_TRANSFORM,
            DORIS,
            DORIS_TRANSFORM,
            DORIS_FILTER,
            DORIS_COMPUTED,
            PAIMON_TRANSFORM -> {
          if (this == CHINESE) {
            sql.execute("ALTER DATABASE bench CHARACTER SET utf8mb4"); // Not every build's default.
          }
          sql.execute(hot.createWith(BATCH));
          log(sql, count / BATCH, i -> hot.touch());
        }
        case DORIS_DROPPED -> {
          // The log has the table's creation, so that the job sees the column before it goes.
          sql.execute(
              "SET sql_log_bin = 1; RESET MASTER; "
                  + hot.createWith(BATCH)
                  + "; ALTER TABLE hot ADD gone INT AFTER id; ALTER TABLE hot DROP gone");
          repeat(sql, count / BATCH, i -> hot.touch());
        }
        case REWRITES -> {
          sql.execute(hot.createWith(BATCH));
          log(sql, count / BATCH, i -> hot.rewrite(i + 1));
        }
        case TRANSACTIONS -> {
          sql.execute(hot.createWith(BATCH));
          sql.execute(
              "CREATE PROCEDURE touch() BEGIN DECLARE i INT DEFAULT 1; WHILE i <= 100 DO "
                  + hot.touch()
                  + " WHERE id = i; SET i = i + 1; END WHILE; END");
          log(sql, count / BATCH, i -> "CALL touch()");
        }
        case INSERTS -> {
          // The engine stores nothing, and logs as any other does.
          sql.execute(model.createWith(BATCH) + "; " + hot.create() + " ENGINE = BLACKHOLE");
          log(sql, count / BATCH, i -> hot.copy(model, (long) i * BATCH));
        }
        case TABLES, DORIS_TABLES -> {
          int tables = Math.min(1_000, count / 1_000);
          sql.execute("SET GLOBAL innodb_file_per_table = OFF");
          repeat(sql, tables, i -> shuffled(hot, i).createWith(10));
          log(sql, count / 10, i -> SqlTable.mixed("hot" + i % tables).touch());
        }
        case SNAPSHOT, DORIS_SNAPSHOT, TEXT_SNAPSHOT, TEXT_BUSY_SNAPSHOT -> {
          sql.execute(model.createWith(1_000) + "; " + hot.create());
          repeat(sql, count / 1_000, i -> hot.copy(model, i * 1_000L));
          if (name().startsWith("TEXT")) {
            sql.execute(
                "CREATE TABLE keyed LIKE hot; ALTER TABLE keyed MODIFY id CHAR(32); INSERT INTO keyed "
                    + hot.byText()
                    + "; DROP TABLE hot; RENAME TABLE keyed TO hot");
          }
          sql.execute("ANALYZE TABLE hot; SET sql_log_bin = 1");
        }
        case POSTGRES, POSTGRES_REWRITES, POSTGRES_TYPES, POSTGRES_NUMERIC -> {
          SqlTable table =
              switch (this) {
                case POSTGRES_TYPES -> new SqlTable("hot", ColumnType.withDocuments(50));
                case POSTGRES_NUMERIC -> new SqlTable("hot", ColumnType.withBareNumeric(50));
                default -> hot;
              };
          sql.execute(table.createInPostgresWith(BATCH));
          slot(
              sql,
              count / BATCH,
              i -> this == POSTGRES_REWRITES ? table.rewriteInPostgres(i + 1) : table.touch());
        }
        case POSTGRES_KAFKA, POSTGRES_KAFKA_TRANSFORM, POSTGRES_DORIS, POSTGRES_DORIS_TRANSFORM -> {
          // No sink can read stock's timestamptz.
          SqlTable table =
              new SqlTable(
                  "hot",
                  hot.columns().stream()
                      .map(type -> type == ColumnType.TIMESTAMP ? ColumnType.DATETIME : type)
                      .toList());
          sql.execute(table.createInPostgresWith(BATCH));
          slot(sql, count / BATCH, i -> table.touch());
        }
        case POSTGRES_TRANSACTIONS -> {
          sql.execute(hot.createInPostgresWith(BATCH));
          slot(
              sql,
              count / BATCH,
              i ->
                  "DO $$ BEGIN FOR i IN 1..100 LOOP "
                      + hot.touch()
                      + " WHERE id = i; COMMIT; END LOOP; END $$");
        }
        case POSTGRES_INSERTS -> {
          sql.execute(model.createInPostgresWith(BATCH) + "; " + hot.createInPostgresWith(0));
          slot(sql, count / BATCH, i -> hot.copy(model, (long) i * BATCH));
        }
        case POSTGRES_TABLES -> {
          int tables = Math.min(200, count / 1_000);
          repeat(sql, tables, i -> shuffled(hot, i).createInPostgresWith(10));
          slot(sql, count / 10, i -> SqlTable.mixed("hot" + i % tables).touch());
        }
        case POSTGRES_SNAPSHOT -> sql.execute(hot.createInPostgresWith(count) + "; ANALYZE hot");
        case POSTGRES_TEXT_SNAPSHOT, POSTGRES_TEXT_BUSY_SNAPSHOT ->
            sql.execute(
                hot.createInPostgresWith(count)
                    + "; ALTER TABLE hot ALTER id TYPE char(32) USING md5(id::text); CLUSTER hot USING hot_pkey; ANALYZE hot");
        case REREAD -> {
          sql.execute(model.createWith(1_000) + "; " + hot.create());
          repeat(sql, count / 1_000, i -> hot.copy(model, i * 1_000L));
          sql.execute("ANALYZE TABLE hot; SET GLOBAL innodb_file_per_table = OFF");
          repeat(
              sql,
              RereadBenchmark.otherTables(count),
              i -> new SqlTable("hot" + i, ColumnType.mixed(20)).createWith(1));
        }
        case POSTGRES_REREAD -> {
          sql.execute(hot.createInPostgresWith(count) + "; ANALYZE hot");
          repeat(
              sql,
              RereadBenchmark.otherTables(count),
              i -> new SqlTable("hot" + i, ColumnType.mixed(20)).createInPostgresWith(1));
        }
        case CATALOG_1, CATALOG_200, CATALOG_1000 -> {
          repeat(
              sql,
              count / 1_000,
              i -> new SqlTable("hot" + i, ColumnType.mixed(20)).createInPostgresWith(1_000));
          sql.execute("VACUUM ANALYZE");
        }
      }
    }
  }

  /** Starts the writes that go on while the sources read, if there are any. */
  AutoCloseable startWriting(DatabaseServer server, int rows) throws SQLException {
    if (!name().contains("BUSY")) {
      return () -> {};
    }
    Connection connection = server.connect();
    Statement sql = connection.createStatement();
    Random random = new Random(1);
    String touch = SqlTable.mixed(server.schemaOf("bench") + ".hot").touch();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Future<?> writes =
        timer.scheduleAtFixedRate(
            ThrowingRunnable.unchecked(
                () ->
                    sql.execute(
                        touch
                            + " WHERE id = '"
                            + StringUtils.byteToHexString(
                                MessageDigest.getInstance("MD5")
                                    .digest(
                                        Integer.toString(1 + random.nextInt(rows)).getBytes(UTF_8)))
                            + "'")),
            0,
            5,
            TimeUnit.MILLISECONDS);
    return () -> {
      try (connection) {
        if (writes.isDone()) {
          writes.get();
        }
      } finally {
        timer.shutdownNow();
      }
    };
  }

  /** Returns the pipeline of one run, and readies the server for it. */
  String pipeline(DatabaseServer server, SourceSetup setup, SinkServer sink) throws SQLException {
    List<String> options = new ArrayList<>(List.of(setup.option()));
    if (type().equals("mysql")) {
      options.addAll(
          List.of("tables: bench.hot[0-9]*", "jdbc.properties.allowPublicKeyRetrieval: true"));
      options.add(readsLog() ? "scan.startup.mode: earliest-offset" : "");
    } else {
      server.execute(
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name <> 'origin' AND NOT active");
      String slot = "run_" + Long.toHexString(System.nanoTime());
      options.addAll(
          List.of(
              "tables: postgres.public.hot[0-9]*",
              "decoding.plugin.name: pgoutput",
              "slot.name: " + slot));
      options.add(name().contains("BUSY") ? "scan.incremental.snapshot.backfill.skip: false" : "");
      if (readsLog()) {
        server.execute("SELECT pg_copy_logical_replication_slot('origin', '" + slot + "')");
        options.add("scan.startup.mode: committed-offset");
      }
    }
    List<String> sinks = new ArrayList<>(sink.options());
    sinks.set(0, sinks.get(0) + (hasRealSink() ? setup.typeSuffix() : ""));
    return """
        source:
          type: %s
          hostname: 127.0.0.1
          port: %d
          username: %s
          password: %s
          server-time-zone: UTC
          %s
        sink:
          %s
        %s
        pipeline:
          parallelism: 1
          schema.change.behavior: %s
        """
        .formatted(
            type() + setup.typeSuffix(),
            server.port(),
            DatabaseServer.USER,
            DatabaseServer.PASSWORD,
            String.join("\n  ", options),
            String.join("\n  ", sinks),
            rule().isEmpty() ? "" : "transform:\n  - source-table: \\.*.hot\n    " + rule() + "\n",
            this == DORIS_DROPPED ? "lenient" : "evolve");
  }

  private String rule() {
    return switch (this) {
      case DORIS_FILTER -> "filter: id % 10 < 1";
      case DORIS_COMPUTED ->
          "projection: \\*, id + 1 AS next_id, id * 2 AS twice, id - 7 AS earlier, id > 50 AS late, CAST(id AS VARCHAR) AS label,"
              + " CONCAT('no. ', CAST(id AS VARCHAR)) AS title, UPPER(__table_name__) AS origin, ABS(id - 50) AS distance,"
              + " CASE WHEN id > 90 THEN 'high' ELSE 'low' END AS band, CAST(id AS DOUBLE) / 3 AS third";
      default -> name().endsWith("TRANSFORM") ? "projection: \\*, id + 1 AS next_id" : "";
    };
  }

  /** Each table has its own order of columns, after those that an UPDATE touches. */
  private static SqlTable shuffled(SqlTable model, int number) {
    List<ColumnType> columns = new ArrayList<>(model.columns());
    Collections.shuffle(columns.subList(8, columns.size()), new Random(number));
    return new SqlTable(model.name() + number, columns);
  }

  /**
   * Makes the statements all that Postgres's slot {@code origin} holds. Each run reads a copy of
   * it.
   */
  private static void slot(Statement sql, int times, IntFunction<String> statement)
      throws SQLException {
    sql.execute("CREATE PUBLICATION dbz_publication FOR ALL TABLES");
    sql.execute("SELECT pg_create_logical_replication_slot('origin', 'pgoutput')");
    repeat(sql, times, statement);
  }

  /** Makes the statements all that MySQL's binlog holds. */
  private static void log(Statement sql, int times, IntFunction<String> statement)
      throws SQLException {
    sql.execute("SET sql_log_bin = 1; RESET MASTER");
    repeat(sql, times, statement);
  }

  private static void repeat(Statement sql, int times, IntFunction<String> statement)
      throws SQLException {
    for (int i = 0; i < times; i++) {
      sql.execute(statement.apply(i));
    }
  }
}
