package io.schemacache.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real {@code postgres}, with logical replication. Its database is {@code postgres} at first. */
public final class PostgresServer extends DatabaseServer {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  /** The programs of two more servers, each found on PATH or by a system property of its name. */
  public static final String WITH_DECODERBUFS = "postgres-decoderbufs";

  public static final String VERSION_18 = "postgres-18";

  public PostgresServer(String... options) throws Exception {
    this("postgres", List.of(options));
  }

  public PostgresServer(String program, List<String> options) throws Exception {
    super(program);
    database = "postgres";
    Path postgres = locate();
    String data = folder.resolve("data").toString();
    if (ROOT) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    Programs.run(
        command(
            postgres.resolveSibling("initdb"),
            "-D",
            data,
            "-U",
            USER,
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync"));
    List<String> command =
        command(
            postgres,
            "-D",
            data,
            "--listen_addresses=127.0.0.1",
            "--port=" + port(),
            "--unix_socket_directories=",
            "--wal_level=logical",
            "--max_replication_slots=50",
            "--max_wal_senders=50",
            "--max_wal_size=8GB",
            "--timezone=UTC",
            "--max_connections=1000",
            "--fsync=off",
            "--dynamic_shared_memory_type=mmap");
    command.addAll(options);
    start(command);
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(port(), database);
  }

  public static Connection connect(int port, String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database, USER, PASSWORD);
  }

  @Override
  public String type() {
    return "postgres";
  }

  /**
   * Gives it Debezium's publication, and drops the earlier database and its slots. Later
   * connections go to it.
   */
  @Override
  public void useNew(String name) throws SQLException {
    Await.until(
        "the slots to be dropped",
        () ->
            query("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active")
                .isEmpty());
    execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    String earlier = database;
    database = "postgres";
    if (!earlier.equals(database)) {
      // The connector's pools outlive their jobs, and would connect again.
      execute("ALTER DATABASE " + earlier + " ALLOW_CONNECTIONS false");

      Await.until(
          "its sessions to end",
          () ->
              query(
                      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"
                          + earlier
                          + "'")
                  .isEmpty());
      execute("DROP DATABASE " + earlier);
    }
    execute("CREATE DATABASE " + name);
    database = name;
    execute("CREATE PUBLICATION dbz_publication FOR ALL TABLES");
  }

  @Override
  public String schemaOf(String name) {
    return "public";
  }

  @Override
  public String wholeRows(String table) {
    return "; ALTER TABLE " + table + " REPLICA IDENTITY FULL";
  }

  @Override
  public Map<String, String> sourceOptions(String name, String slot) {
    Map<String, String> options = super.sourceOptions(name, slot);
    options.putAll(
        Map.of(
            "tables",
            name + ".public.\\.*",
            "decoding.plugin.name",
            "pgoutput",
            "slot.name",
            slot));
    return options;
  }

  /** Postgres will not run as root, so root runs it as nobody, who must be able to read it. */
  private static List<String> command(Path program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                : List.of());
    command.add(program.toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
