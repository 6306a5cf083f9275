package io.schemacache.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A real {@code postgres}, with logical replication. Its database is {@code postgres}. */
public final class PostgresServer extends DatabaseServer {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  public PostgresServer() throws Exception {
    super("postgres");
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
    start(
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
            "--fsync=off",
            "--shared_memory_type=mmap",
            "--dynamic_shared_memory_type=mmap"));
  }

  @Override
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port() + "/postgres", USER, PASSWORD);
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
