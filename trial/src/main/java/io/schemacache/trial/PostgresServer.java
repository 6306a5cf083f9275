package io.schemacache.trial;

import io.schemacache.postgres.fix.table.Publication;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * A Postgres server. A temporary slot keeps the range's start, and goes with the trial's
 * connection. No other session can read such a slot, so each reading has a lasting copy, which must
 * be dropped.
 */
final class PostgresServer extends Server {
  private static final String PREFIX = "schema_cache_trial_";
  private static final String COPY = "_copy";
  private static final String READ_ONLY = "SET default_transaction_read_only = on";

  private final String origin = PREFIX + Long.toHexString(new SecureRandom().nextLong());
  private final Connection connection;
  private final String plugin;
  private final String publication;
  private final List<String> leftBehind = new ArrayList<>();

  PostgresServer(PipelineFile pipeline) throws CannotRun {
    super(pipeline);
    this.connection = connect(pipeline.options);
    this.plugin =
        pipeline.options.getOrDefault(
            "debezium.plugin.name",
            pipeline.options.getOrDefault("decoding.plugin.name", "pgoutput"));
    this.publication = Publication.nameIn(key -> pipeline.options.get("debezium." + key));
  }

  private static Connection connect(Map<String, String> options) throws CannotRun {
    Properties settings = new Properties();
    settings.setProperty("ApplicationName", "Schema Cache trial");
    settings.setProperty("loginTimeout", "30");
    settings.setProperty("tcpKeepAlive", "true");
    String database = options.getOrDefault("tables", "").trim().replaceFirst("(?s)\\..*", "");
    return connect(
        "jdbc:postgresql://"
            + options.get("hostname")
            + ":"
            + options.getOrDefault("port", "5432")
            + "/"
            + database,
        options,
        "debezium.database.",
        settings,
        READ_ONLY);
  }

  @Override
  String readOnly() {
    return READ_ONLY;
  }

  @Override
  List<String> check() throws SQLException, CannotRun {
    if (connection.getMetaData().getDatabaseMajorVersion() < 12) {
      throw new CannotRun("The trial needs Postgres 12 or later, which can copy a slot.");
    }
    if (plugin.equals("pgoutput")) {
      checkPublication();
    }
    query(
            connection,
            "SELECT slot_name FROM pg_replication_slots copy WHERE slot_name ~ ? AND slot_name <> ? AND NOT active"
                + " AND NOT EXISTS (SELECT FROM pg_replication_slots origin WHERE origin.slot_name || ? = copy.slot_name)",
            "^" + PREFIX + "[0-9a-f]+" + COPY + "$",
            pipeline.options.getOrDefault("slot.name", ""),
            COPY)
        .forEach(row -> leftBehind.add(row.get(0)));
    List<String> steps = new ArrayList<>();
    leftBehind.forEach(
        slot -> steps.add("drop the slot " + slot + ", which a killed trial left behind;"));
    steps.add("read the captured tables' definitions;");
    steps.add(
        "create the temporary slot "
            + origin
            + ", which waits for open transactions, and holds WAL until the trial ends;");
    steps.add("three times, copy it to " + origin + COPY + ", read that copy, and drop it.");
    return steps;
  }

  private void checkPublication() throws SQLException, CannotRun {
    if (query(connection, "SELECT 1 FROM pg_publication WHERE pubname = ?", publication)
        .isEmpty()) {
      throw new CannotRun(
          "The database has no publication "
              + publication
              + ", and the trial creates none. Once a table is published, the server refuses its UPDATEs and"
              + " DELETEs unless it has a primary key or a replica identity. This publishes the captured tables alone: CREATE PUBLICATION "
              + publication
              + " FOR TABLE "
              + capturedTables()
              + ";");
    }
    requireNone(publication().objections(connection));
  }

  private Publication publication() {
    return new Publication(
        key -> pipeline.options.get("debezium." + key),
        pipeline.options.getOrDefault("scan.startup.mode", "initial").equalsIgnoreCase("initial"),
        table -> pipeline.captures(table.schema(), table.table()),
        table -> false,
        table -> pipeline.excludes(table.schema(), table.table()));
  }

  private String capturedTables() throws SQLException {
    return query(
            connection,
            "SELECT nspname, relname, format('%I.%I', nspname, relname) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE relkind IN ('r', 'p') AND relpersistence = 'p' AND nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2")
        .stream()
        .filter(table -> pipeline.captures(table.get(0), table.get(1)))
        .map(table -> table.get(2))
        .collect(Collectors.joining(", "));
  }

  @Override
  Survey survey() throws SQLException {
    return new Survey(
        connection,
        pipeline,
        "SELECT n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod), %s FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid JOIN pg_attribute a ON a.attrelid = c.oid"
            + " LEFT JOIN pg_publication_tables p ON p.schemaname = n.nspname AND p.tablename = c.relname AND p.pubname = ?"
            + " JOIN pg_type t ON t.oid = a.atttypid, LATERAL (SELECT typname AS base, greatest(a.atttypmod, t.typtypmod) AS modifier"
            + " FROM pg_type WHERE oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype WHEN t.typcategory = 'A' THEN t.typelem ELSE t.oid END) b"
            + " WHERE c.relkind IN ('r', 'p') AND a.attnum > 0 AND NOT a.attisdropped AND n.nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2, a.attnum",
        PostgresHazards.of(
            pipeline,
            connection.getMetaData().getDatabaseMajorVersion(),
            publication().weakIdentities(connection)),
        publication);
  }

  @Override
  Reading noteStart(int seconds, long changes) throws SQLException {
    for (String slot : leftBehind) {
      query(
          connection,
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
          slot);
    }
    query(connection, "SELECT pg_create_logical_replication_slot(?, ?, true)", origin, plugin);
    Map<String, String> options = safeOptions();
    options.put("slot.name", origin + COPY);
    options.put("scan.startup.mode", "committed-offset");
    options.put("debezium.publication.autocreate.mode", "disabled");
    return Reading.first(pipeline.type, options, seconds, changes, null);
  }

  @Override
  void beforeReading() throws SQLException {
    query(
        connection, "SELECT pg_copy_logical_replication_slot(?, ?, false)", origin, origin + COPY);
  }

  @Override
  void afterReading() throws SQLException, InterruptedException {
    drop(connection, origin + COPY);
  }

  /** Drops the slot of a reading whose trial has been killed. */
  static void dropSlotOf(Reading reading) throws CannotRun, SQLException, InterruptedException {
    try (Connection connection = connect(reading.options)) {
      drop(connection, reading.options.getOrDefault("slot.name", ""));
    }
  }

  /** The server takes a moment to notice that the slot's reader has gone. */
  private static void drop(Connection connection, String slot)
      throws SQLException, InterruptedException {
    for (int tries = 0;
        tries < 300
            && !query(
                    connection,
                    "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = ? AND active",
                    slot)
                .isEmpty();
        tries++) {
      Thread.sleep(100);
    }
    query(
        connection,
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
        slot);
  }
}
