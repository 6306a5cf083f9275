package io.schemacache.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** A real {@code mysqld} of our own, on a free loopback port, in a temporary folder. */
public final class MySqlServer implements AutoCloseable {
  public static final String USER = "cdc";
  public static final String PASSWORD = "change-me";

  private final Path folder;
  private final int port;
  private final Process process;
  private final Thread killer;

  /** Starts the program that the property {@code mysqld} names, or else the one on PATH. */
  public MySqlServer(String... options) throws Exception {
    folder = Files.createTempDirectory("schema-cache-mysql");
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    if (launch(options, "--initialize-insecure").waitFor() != 0) {
      throw failure("did not initialise");
    }
    process =
        launch(
            options,
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--mysqlx=OFF",
            "--server-id=1",
            "--log-bin=binlog",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=0");
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    Await.until("mysqld to accept connections", this::isUp);
    execute(
        "CREATE USER "
            + USER
            + " IDENTIFIED BY '"
            + PASSWORD
            + "'; GRANT SELECT, SHOW DATABASES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
            + USER);
  }

  public int port() {
    return port;
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://127.0.0.1:"
            + port
            + "/?allowMultiQueries=true&allowPublicKeyRetrieval=true&useSSL=false&characterEncoding=UTF-8",
        "root",
        "");
  }

  /** Runs statements that are separated by semicolons. */
  public void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
    FileUtils.deleteDirectory(folder.toFile());
  }

  private Process launch(String[] options, String... more) throws IOException {
    String program = System.getProperty("mysqld", "mysqld");
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--default-time-zone=+00:00"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--user=root");
    }
    command.addAll(List.of(more));
    command.addAll(List.of(options));
    try {
      return new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(folder.resolve("log").toFile())
          .start();
    } catch (IOException e) {
      FileUtils.deleteDirectory(folder.toFile());
      throw new IllegalStateException(
          "This needs a MySQL 8.0 server, and '"
              + program
              + "' could not be run. Put mysqld on PATH, or pass -Dmysqld=/path/to/mysqld.",
          e);
    }
  }

  private boolean isUp() throws IOException {
    if (!process.isAlive()) {
      throw failure("stopped");
    }
    try (Connection connection = connect()) {
      return connection.isValid(1);
    } catch (SQLException notYet) {
      return false;
    }
  }

  private IllegalStateException failure(String what) throws IOException {
    return new IllegalStateException(
        "mysqld " + what + ":\n" + Files.readString(folder.resolve("log")));
  }
}
