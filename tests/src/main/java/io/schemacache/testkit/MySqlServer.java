package io.schemacache.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A real {@code mysqld} 8.0. */
public final class MySqlServer extends DatabaseServer {
  private static final AtomicInteger SERVER_IDS = new AtomicInteger(6000);

  public MySqlServer(String... options) throws Exception {
    super("mysqld");
    Programs.run(command(options, "--initialize-insecure"));
    start(
        command(
            options,
            "--bind-address=127.0.0.1",
            "--port=" + port(),
            "--socket=" + folder.resolve("socket"),
            "--mysqlx=OFF",
            "--server-id=1",
            "--log-bin=binlog",
            "--max-connections=4000",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=0"));
    execute(
        "CREATE USER %s IDENTIFIED BY '%s'; GRANT SELECT, SHOW DATABASES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s"
            .formatted(USER, PASSWORD));
  }

  /** Returns the options of a server with GTIDs. */
  public static String[] gtids() {
    return new String[] {"--gtid-mode=ON", "--enforce-gtid-consistency=ON"};
  }

  @Override
  public String type() {
    return "mysql";
  }

  @Override
  public void useNew(String name) throws SQLException {
    execute("DROP DATABASE IF EXISTS %s; CREATE DATABASE %<s".formatted(name));
    database = name;
  }

  @Override
  public String schemaOf(String name) {
    return name;
  }

  @Override
  public String wholeRows(String table) {
    return "";
  }

  @Override
  public Map<String, String> sourceOptions(String name, String slot) {
    Map<String, String> options = super.sourceOptions(name, slot);
    options.put("tables", name + ".\\.*");
    options.put("server-id", serverIds());
    return options;
  }

  /** Returns a range of server ids that no other source has. */
  public static String serverIds() {
    int first = SERVER_IDS.addAndGet(5);
    return first + "-" + (first + 4);
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(port());
  }

  public static Connection connect(int port) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://127.0.0.1:"
            + port
            + "/?allowMultiQueries=true&allowPublicKeyRetrieval=true&useSSL=false&characterEncoding=UTF-8",
        "root",
        "");
  }

  /** Runs statements in a new binlog, and returns its bytes. The older logs are gone after that. */
  public byte[] binlogOf(String sql) throws SQLException, IOException {
    execute("RESET MASTER; " + sql + "; FLUSH BINARY LOGS");
    return Files.readAllBytes(folder.resolve("data/binlog.000001"));
  }

  private List<String> command(String[] options, String... more) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                locate().toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--default-time-zone=+00:00"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--user=root");
    }
    command.addAll(List.of(more));
    command.addAll(List.of(options));
    return command;
  }
}
