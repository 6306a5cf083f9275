package io.schemacache.benchmarks;

import io.schemacache.testkit.MySqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;

/** Fills a real server's binlog with hot-row UPDATEs, and drains it through each source in turn. */
public final class PipelineBenchmark {
  private static final List<String> SOURCES = List.of("mysql", "mysql-cached", "mysql-free");
  private static final int HOT_ROWS = 100;

  private enum Effort {
    FULL(3, 500_000, 1_000_000),
    SMOKE(1, 1_000, 30_000);

    final int rounds;
    final int warmUpRows;
    final int rows;

    Effort(int rounds, int warmUpRows, int rows) {
      this.rounds = rounds;
      this.warmUpRows = warmUpRows;
      this.rows = rows;
    }
  }

  private record Run(String source, double rowsPerSecond, double cpuMicrosPerRow) {}

  private PipelineBenchmark() {}

  public static void main(String[] args) throws Exception {
    Effort effort = args.length == 0 ? Effort.FULL : Choices.parse(Effort.class, args[0]);
    Path folder = Files.createTempDirectory("schema-cache-pipeline");
    List<Run> runs = new ArrayList<>();
    try (MySqlServer mysql = new MySqlServer()) {
      fill(mysql, effort.rows);
      for (int round = 1; round <= effort.rounds; round++) {
        for (String source : SOURCES) {
          System.out.printf("Round %d of %d, %s ", round, effort.rounds, source);
          System.out.flush();
          runs.add(drain(source, mysql.port(), effort, folder));
        }
      }
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
    report(runs);
  }

  private static void fill(MySqlServer mysql, int rows) throws SQLException {
    List<ColumnType> columns = ColumnType.mixed(50);
    StringBuilder create = new StringBuilder("CREATE TABLE hot (id BIGINT PRIMARY KEY");
    StringBuilder populate = new StringBuilder("UPDATE hot SET id = id");
    for (int i = 1; i < columns.size(); i++) {
      create.append(", c%d %s".formatted(i, columns.get(i).sqlType));
      populate.append(
          ", c%d = IF((id + %<d) %% 10 = 0, NULL, %s)".formatted(i, columns.get(i).sqlValue));
    }
    mysql.execute(
        "CREATE DATABASE bench; USE bench; "
            + create
            + "); INSERT INTO hot (id) VALUES "
            + IntStream.rangeClosed(1, HOT_ROWS)
                .mapToObj(id -> "(" + id + ")")
                .collect(Collectors.joining(","))
            + "; "
            + populate
            + "; RESET MASTER");
    System.out.printf(Locale.ROOT, "Writing %,d row updates ", rows);
    try (Connection connection = mysql.connect();
        Statement statement = connection.createStatement()) {
      for (int done = 0; done < rows; done += HOT_ROWS) {
        statement.execute(
            "UPDATE bench.hot SET c2 = IFNULL(c2, 0) + 1, c3 = c3 + 0.01, c7 = NOW(3)");
        if (done % 100_000 == 0) {
          System.out.print(".");
          System.out.flush();
        }
      }
    }
    System.out.println();
  }

  private static Run drain(String source, int port, Effort effort, Path folder) throws Exception {
    Path yaml =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
        source:
          type: %s
          hostname: 127.0.0.1
          port: %d
          username: %s
          password: %s
          tables: bench.hot
          server-time-zone: UTC
          jdbc.properties.allowPublicKeyRetrieval: true
          scan.startup.mode: earliest-offset
        sink:
          type: counting
        pipeline:
          parallelism: 1
          schema.change.behavior: evolve
        """
                .formatted(source, port, MySqlServer.USER, MySqlServer.PASSWORD));
    Path result = folder.resolve("result.txt");
    Process run =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms2g",
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                PipelineRun.class.getName(),
                yaml.toString(),
                Integer.toString(effort.warmUpRows),
                Integer.toString(effort.rows),
                result.toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (run.waitFor() != 0) {
      throw new IllegalStateException("The run with " + source + " failed");
    }
    List<String> lines = Files.readAllLines(result);
    Run figures =
        new Run(source, Double.parseDouble(lines.get(0)), Double.parseDouble(lines.get(1)));
    System.out.printf(
        Locale.ROOT,
        " %,.0f rows/s, %.1f µs of CPU per row%n",
        figures.rowsPerSecond(),
        figures.cpuMicrosPerRow());
    lines.stream().skip(2).forEach(System.out::println);
    return figures;
  }

  private static void report(List<Run> runs) {
    Function<String, List<Run>> of =
        source -> runs.stream().filter(run -> run.source().equals(source)).toList();
    Function<String, Samples> rates = source -> Samples.of(of.apply(source), Run::rowsPerSecond);
    System.out.printf(
        "%n| Source | Rows/s | Range | CPU per row, µs | Against stock | Of the ceiling |%n|---|--:|--:|--:|--:|--:|%n");
    for (String source : SOURCES) {
      Samples rate = rates.apply(source);
      System.out.printf(
          Locale.ROOT,
          "| `%s` | %,.0f | %,.0f–%,.0f | %.1f | %.2f× | %.0f%% |%n",
          source,
          rate.median(),
          rate.min(),
          rate.max(),
          Samples.of(of.apply(source), Run::cpuMicrosPerRow).median(),
          rate.median() / rates.apply("mysql").median(),
          100 * rate.median() / rates.apply("mysql-free").median());
    }
  }
}
