package io.schemacache.benchmarks;

import static io.schemacache.benchmarks.StageBenchmark.Contender.CACHED;
import static io.schemacache.benchmarks.StageBenchmark.Contender.STOCK;

import io.schemacache.testkit.MySqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.util.FileUtils;

/**
 * Has a real server write some binlogs, runs {@link StageBenchmark} on them, and prints its table.
 */
public final class StageSuite {
  private StageSuite() {}

  public static void main(String[] args) throws Exception {
    Turns.Effort effort = Turns.Effort.of(args);
    List<Stage> stages =
        args.length <= 1
            ? List.of(Stage.values())
            : Stream.of(args)
                .skip(1)
                .map(name -> ConfigurationUtils.convertToEnum(name, Stage.class))
                .toList();
    Path binlogs = Files.createTempDirectory("schema-cache-binlogs");
    try {
      try (MySqlServer server = new MySqlServer(MySqlServer.gtids())) {
        for (Stage.Log log : Stage.Log.values()) {
          Files.write(binlogs.resolve(log.name()), server.binlogOf(log.sql()));
        }
      }
      System.out.println(
          "| Stage | Stock, µs | Cached, µs | Speed-up | Middle half |\n|---|--:|--:|--:|--:|");
      for (Stage stage : stages) {
        Turns<StageBenchmark.Contender> turns =
            new Turns<>(
                StageBenchmark.class,
                Map.of("stage", stage.name(), "binlogs", binlogs.toString()),
                STOCK,
                CACHED,
                effort);
        System.out.printf(
            Locale.ROOT,
            "| %s | %.2f | %.2f | %s | %s |%n",
            stage.title,
            turns.micros(STOCK),
            turns.micros(CACHED),
            turns.speedUpOver(STOCK),
            turns.spread());
      }
    } finally {
      FileUtils.deleteDirectory(binlogs.toFile());
    }
  }
}
