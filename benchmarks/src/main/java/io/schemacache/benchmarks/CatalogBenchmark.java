package io.schemacache.benchmarks;

import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Times a Postgres pipeline over many small tables, where reading the catalog is the work. */
final class CatalogBenchmark {
  static final String HEADER =
      "| Workload | Source | Submission to the last snapshot row, s | Restart to the first row, s |\n|---|---|--:|--:|\n";

  private CatalogBenchmark() {}

  /** Returns the table's rows. Each run has a new JVM, as a submitted job has. */
  static String run(Workload workload, PipelineBenchmark.Effort effort) throws Exception {
    // The default poll interval would hide the catalog's share.
    List<SourceSetup> setups = List.of(SourceSetup.STOCK_POLLING, SourceSetup.CACHED_POLLING);
    Map<SourceSetup, List<Properties>> runs = new LinkedHashMap<>();
    int rows = Math.max(1_000, effort.rows(workload));
    try (DatabaseServer server = workload.startServer()) {
      workload.fill(server, rows);
      for (int round = 1; round <= effort.rounds; round++) {
        for (SourceSetup setup : setups) {
          // Stock is so slow over 1,000 tables that it runs once, and is not restarted.
          boolean once = rows >= 1_000_000 && setup.equals(SourceSetup.STOCK_POLLING);
          if (once && round > 1) {
            continue;
          }
          try (PipelineJvm jvm = new PipelineJvm(workload)) {
            Properties figures =
                jvm.run(
                    workload.pipeline(server, setup, SinkServer.COUNTING),
                    "catalog " + workload + " " + server.port() + " " + rows + " " + !once);
            System.out.printf("  Round %d, %s: %s%n", round, setup.title(), figures);
            runs.computeIfAbsent(setup, key -> new ArrayList<>()).add(figures);
          }
        }
      }
    }
    StringBuilder table = new StringBuilder();
    runs.forEach(
        (setup, figures) ->
            table.append(
                String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | %s |%n",
                    workload.title,
                    setup.title(),
                    median(figures, "snapshot"),
                    median(figures, "restart"))));
    return table.toString();
  }

  /**
   * Runs in the pipeline's JVM, for a job that was submitted at {@code start}. What takes more than
   * an hour gets no figure.
   */
  static Properties measure(Cluster.Job job, long start, int port, int rows, boolean restart)
      throws Exception {
    Properties figures = new Properties();
    if (awaitRows(job, rows)) {
      figures.setProperty("snapshot", Double.toString((System.nanoTime() - start) / 1e9));
      if (restart && restart(job, port, rows)) {
        figures.setProperty(
            "restart", Double.toString((System.nanoTime() - CountingSinkFactory.failedAt) / 1e9));
      }
    }
    return figures;
  }

  /** Fails the job in its log phase, and returns whether a row then came. */
  private static boolean restart(Cluster.Job job, int port, int rows) throws Exception {
    try (Connection connection = PostgresServer.connect(port, "postgres");
        Statement sql = connection.createStatement()) {
      String touch = "UPDATE hot0 SET c2 = 0 WHERE id = 1";
      // The log phase begins with a checkpoint, and the next one holds its split.
      job.await(
          "the log phase",
          () -> {
            job.checkpoint();
            sql.execute(touch);
            Thread.sleep(1_000);
            return CountingSinkFactory.ROWS.get() > rows;
          });
      // A failure within the log phase's first three checkpoints can lose the row, in stock's code.
      for (int i = 0; i < 4; i++) {
        Thread.sleep(1_000);
        job.checkpoint();
      }
      long before = CountingSinkFactory.ROWS.get();
      CountingSinkFactory.failOnce();
      sql.execute(touch);
      return awaitRows(job, before + 1);
    }
  }

  /** Returns whether the rows came within an hour. */
  static boolean awaitRows(Cluster.Job job, long rows) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.HOURS.toNanos(1);
    while (CountingSinkFactory.ROWS.get() < rows && System.nanoTime() < deadline) {
      if (job.failure().isPresent()) {
        throw new IllegalStateException("The job failed: " + job.failure().orElseThrow());
      }
      Thread.sleep(20);
    }
    return CountingSinkFactory.ROWS.get() >= rows;
  }

  private static String median(List<Properties> runs, String name) {
    return runs.stream().allMatch(run -> run.containsKey(name))
        ? String.format(
            Locale.ROOT,
            "%.1f",
            Samples.of(runs, run -> Double.parseDouble(run.getProperty(name))).median())
        : "not measured";
  }
}
