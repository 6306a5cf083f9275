package io.schemacache.benchmarks;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Compares the re-read of one table among many with that table's own snapshot. */
final class RereadBenchmark {
  static final String HEADER =
      "| Workload | The table's own snapshot, s | A restart, s | A restart with the re-read, s | The difference, in snapshots |\n|---|--:|--:|--:|--:|\n";

  private final Cluster cluster;
  private final Map<String, String> settings;
  private final Path folder;
  private final Statement sql;

  private RereadBenchmark(
      Cluster cluster, Map<String, String> settings, Path folder, Statement sql) {
    this.cluster = cluster;
    this.settings = settings;
    this.folder = folder;
    this.sql = sql;
  }

  /** Each has one row. A short run has fewer. */
  static int otherTables(int rows) {
    return rows / 300 - 1;
  }

  /** Returns the table's row. */
  static String run(Workload workload, PipelineBenchmark.Effort effort) throws Exception {
    try (DatabaseServer server = workload.startServer();
        PipelineJvm jvm = new PipelineJvm(workload)) {
      workload.fill(server, effort.rows(workload));
      Properties figures =
          jvm.run(
              workload.pipeline(server, SourceSetup.CACHED, SinkServer.COUNTING),
              "reread " + workload + " " + server.port() + " " + effort.rows(workload));
      double alone = Double.parseDouble(figures.getProperty("alone"));
      double restart = Double.parseDouble(figures.getProperty("restart"));
      double reread = Double.parseDouble(figures.getProperty("reread"));
      return String.format(
          Locale.ROOT,
          "| %s | %.1f | %.1f | %.1f | %.2f |%n",
          workload.title,
          alone,
          restart,
          reread,
          (reread - restart) / alone);
    }
  }

  /**
   * Runs in the pipeline's JVM. The first job takes the snapshot of all tables, and warms the code
   * up.
   */
  static Properties measure(
      Cluster cluster,
      Map<String, String> settings,
      Path folder,
      String yaml,
      Workload workload,
      int port,
      int rows)
      throws Exception {
    boolean mysql = workload.type().equals("mysql");
    try (Connection connection =
            mysql ? MySqlServer.connect(port) : PostgresServer.connect(port, "postgres");
        Statement sql = connection.createStatement()) {
      sql.execute(mysql ? "USE bench" : "SELECT 1");
      RereadBenchmark jobs = new RereadBenchmark(cluster, settings, folder, sql);
      String table = mysql ? "bench.hot" : "postgres.public.hot";
      Properties figures = new Properties();
      String savepoint =
          jobs.untilTheLogFlows(yaml, null, rows + otherTables(rows), figures, "first");
      savepoint = jobs.untilTheLogFlows(yaml, savepoint, 0, figures, "restart");
      jobs.untilTheLogFlows(
          yaml.replace("source:\n", "source:\n  schema-cache.reread-tables: " + table + "\n"),
          savepoint,
          rows,
          figures,
          "reread");
      long start = System.nanoTime();
      try (Cluster.Job job =
          jobs.submit(
              yaml.replace("hot[0-9]*", "hot").replace("slot.name: ", "slot.name: alone_"), null)) {
        await(job, rows);
        figures.setProperty("alone", secondsSince(start));
      }
      return figures;
    }
  }

  /**
   * Times a job from its submission, past so many rows of snapshots, to another table's change.
   * Returns its savepoint.
   */
  private String untilTheLogFlows(
      String yaml, @Nullable String savepoint, int rows, Properties figures, String name)
      throws Exception {
    long start = System.nanoTime();
    try (Cluster.Job job = submit(yaml, savepoint)) {
      await(job, rows);
      sql.execute("UPDATE hot0 SET c2 = COALESCE(c2, 0) + 1");
      await(job, rows + 1);
      figures.setProperty(name, secondsSince(start));
      return job.stopWithSavepoint(folder);
    }
  }

  private Cluster.Job submit(String yaml, @Nullable String savepoint) throws Exception {
    CountingSinkFactory.ROWS.set(0);
    return cluster.submit(
        () ->
            Cli.run(
                settings,
                folder,
                yaml,
                List.of(),
                savepoint == null ? List.of() : List.of("--from-savepoint", savepoint)));
  }

  private static void await(Cluster.Job job, long rows) throws Exception {
    if (!CatalogBenchmark.awaitRows(job, rows)) {
      throw new IllegalStateException("Row " + rows + " did not come");
    }
  }

  private static String secondsSince(long start) {
    return Double.toString((System.nanoTime() - start) / 1e9);
  }
}
