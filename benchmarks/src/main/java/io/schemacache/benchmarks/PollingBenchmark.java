package io.schemacache.benchmarks;

import io.schemacache.testkit.DatabaseServer;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.flink.configuration.ConfigurationUtils;

/** What Debezium's poll interval does to a snapshot, to a lone commit, and to an idle job. */
public final class PollingBenchmark {
  private PollingBenchmark() {}

  public static void main(String[] args) throws Exception {
    PipelineBenchmark.Effort effort =
        args.length == 0
            ? PipelineBenchmark.Effort.QUICK
            : ConfigurationUtils.convertToEnum(args[0], PipelineBenchmark.Effort.class);
    System.out.println(
        "| Poll interval, ms | Snapshot, rows/s | Commit to sink, ms | Idle CPU, per cent of a core |\n|--:|--:|--:|--:|");
    try (DatabaseServer snapshot = Workload.SNAPSHOT.startServer();
        DatabaseServer binlog = Workload.UPDATES.startServer();
        PipelineJvm jvm = new PipelineJvm(Workload.UPDATES)) {
      Workload.SNAPSHOT.fill(snapshot, effort.rows(Workload.SNAPSHOT));
      for (String millis : List.of("unset", "500", "100", "25", "10")) {
        SourceSetup setup =
            millis.equals("unset")
                ? SourceSetup.CACHED
                : new SourceSetup("", "-cached", "debezium.poll.interval.ms: " + millis);
        Properties busy =
            jvm.drain(Workload.SNAPSHOT, snapshot, SinkServer.COUNTING, setup, effort);
        binlog.execute("DROP DATABASE IF EXISTS bench");
        Workload.UPDATES.fill(binlog, PipelineRun.QUIET_ROWS);
        Properties quiet = jvm.idle(binlog, setup);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,.0f | %.0f | %.1f |%n",
            millis,
            Double.parseDouble(busy.getProperty("rate")),
            Double.parseDouble(quiet.getProperty("latency")),
            Double.parseDouble(quiet.getProperty("idle")));
      }
    }
  }
}
