package io.schemacache.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** The servers and the cluster that one JVM's test classes use in turn. They end with the JVM. */
public final class Shared {
  /** No test reads the performance schema, or needs a server's files to survive a crash. */
  private static final List<String> LEAN =
      List.of(
          "--performance-schema=OFF",
          "--innodb-doublewrite=OFF",
          "--innodb-flush-method=nosync",
          "--innodb-log-writer-threads=OFF",
          "--innodb-use-native-aio=OFF");

  private static final Map<List<String>, MySqlServer> MYSQL = new HashMap<>();
  private static final Map<String, PostgresServer> POSTGRES = new HashMap<>();
  private static Cluster cluster;
  private static Path folder;

  private Shared() {}

  /** Returns the server that has these options, with no database of an earlier class. */
  public static MySqlServer mysql(String... options) throws Exception {
    if (!MYSQL.containsKey(List.of(options))) {
      String[] lean = Stream.concat(LEAN.stream(), Stream.of(options)).toArray(String[]::new);
      MYSQL.put(List.of(options), new MySqlServer(lean));
    }
    MySqlServer mysql = MYSQL.get(List.of(options));
    for (String database : mysql.query("SHOW DATABASES")) {
      if (!database.matches("mysql|sys|(information|performance)_schema")) {
        mysql.execute("DROP DATABASE " + database);
      }
    }
    return mysql;
  }

  public static PostgresServer postgres() throws Exception {
    return postgres("postgres");
  }

  /** Returns the server of a program, such as {@link PostgresServer#VERSION_18}. */
  public static PostgresServer postgres(String program) throws Exception {
    if (!POSTGRES.containsKey(program)) {
      POSTGRES.put(
          program,
          new PostgresServer(
              program,
              List.of(
                  "--autovacuum=off",
                  "--shared_preload_libraries=pg_stat_statements",
                  "--pg_stat_statements.max=50000")));
    }
    return POSTGRES.get(program);
  }

  /** Returns a cluster whose jobs take a checkpoint only when asked, and keep it. */
  public static Cluster cluster() throws Exception {
    if (cluster == null) {
      Map<String, String> settings =
          new HashMap<>(Cluster.retainedCheckpoints(folder().resolve("checkpoints")));
      settings.put("execution.checkpointing.interval", "1000 h");
      if (!Rig.SHIPS_JARS) {
        settings.put("classloader.resolve-order", "parent-first");
      }
      cluster = new Cluster(settings);
    }
    return cluster;
  }

  public static Path folder() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("schema-cache-tests");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
    }
    return folder;
  }
}
