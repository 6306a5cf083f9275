package io.schemacache.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** A real database server of our own, on a free loopback port, in a temporary folder. */
public abstract class DatabaseServer implements AutoCloseable {
  public static final String USER = "cdc";
  public static final String PASSWORD = "change-me";

  final Path folder;
  private final String program;
  private final int port;
  private Process process;
  private final Thread killer = new Thread(this::destroy);
  String database;

  /** Takes the server's program, which a system property of the same name may locate. */
  DatabaseServer(String program) throws IOException {
    this.program = program;
    this.folder = Files.createTempDirectory("schema-cache-" + program);
    this.port = Programs.freePort();
  }

  public final int port() {
    return port;
  }

  public final long pid() {
    return process.pid();
  }

  public abstract Connection connect() throws SQLException;

  /** Returns the type of stock's YAML source. */
  public abstract String type();

  /** Creates a database, and makes it the current one. */
  public abstract void useNew(String name) throws SQLException;

  public final String database() {
    return database;
  }

  /** Returns what a statement writes before the name of a database's table. */
  public abstract String schemaOf(String name);

  /** Returns what must follow a table's definition for the log to hold its whole rows. */
  public abstract String wholeRows(String table);

  /** Returns the options of a source that reads all of a database. Only Postgres takes the slot. */
  public Map<String, String> sourceOptions(String name, String slot) {
    return new TreeMap<>(
        Map.of(
            "hostname",
            "127.0.0.1",
            "port",
            Integer.toString(port),
            "username",
            USER,
            "password",
            PASSWORD));
  }

  /** Runs statements that are separated by semicolons. */
  public final void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a statement that a waiting test repeats, and then rests: each takes a new connection. */
  public final void tick(String sql) throws SQLException, InterruptedException {
    execute(sql);
    Thread.sleep(250);
  }

  /** Returns the first column of a query's rows. */
  public final List<String> query(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  @Override
  public final void close() {
    destroy();
    Runtime.getRuntime().removeShutdownHook(killer);
  }

  /** Returns the real path of the server's program. */
  final Path locate() throws IOException {
    String named = System.getProperty(program, program);
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .map(directory -> Path.of(directory).resolve(named))
            .filter(Files::isExecutable)
            .findFirst();
    if (found.isEmpty()) {
      FileUtils.deleteDirectory(folder.toFile());
      throw new IllegalStateException(
          "This needs a database server, and '%s' was not found. Put %s on PATH, or pass -D%<s=/path/to/%<s."
              .formatted(named, program));
    }
    return found.get().toRealPath();
  }

  final void start(List<String> command) throws Exception {
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(killer);
    Await.until(
        program + " to accept connections",
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException(program + " stopped:\n" + Files.readString(log));
          }
          try (Connection connection = connect()) {
            return connection.isValid(1);
          } catch (SQLException notYet) {
            return false;
          }
        });
  }

  private void destroy() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
