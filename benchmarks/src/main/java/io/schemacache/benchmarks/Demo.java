package io.schemacache.benchmarks;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Stock;
import java.util.List;
import java.util.Locale;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Replays two streams through the bare and the wrapped deserializer. Exits with 1 if events differ.
 */
public final class Demo {
  private static final int SECONDS = 4;

  private Demo() {}

  public static void main(String[] args) throws Exception {
    System.out.println(
        "Bare deserializer: "
            + (Stock.isOfficial()
                ? "the official MySqlEventDeserializer of Flink CDC 3.2.0, which is slower than later releases"
                : "a subclass of the published base class"));
    boolean same = replay("Hot-row UPDATEs on a table of 50 columns", Scenario.UPDATE_50.records());
    same &=
        replay(
            "Real MySQL records: 64 columns of every type, with geometry and DDL",
            Capture.records());
    System.exit(same ? 0 : 1);
  }

  private static boolean replay(String title, List<SourceRecord> records) throws Exception {
    System.out.printf("%n%s%n", title);
    DebeziumEventDeserializationSchema bare = Stock.create(DebeziumChangelogMode.ALL);
    CachingDeserializer wrapped = Stock.decorate(Stock.create(DebeziumChangelogMode.ALL)).build();
    Replay all = new Replay(records);
    List<String> expected = Events.describe(all.loop(bare));
    if (!Events.describe(all.loop(wrapped)).equals(expected)) {
      System.out.println("  THE EVENTS DIFFER");
      return false;
    }
    System.out.printf(Locale.ROOT, "  events    %,d, identical byte for byte%n", expected.size());

    Replay changes = new Replay(Replay.dataChanges(records));
    double bareRate = rate("bare", changes, bare);
    double wrappedRate = rate("wrapped", changes, wrapped);
    System.out.printf(
        Locale.ROOT,
        "  speed-up  %.1fx%n  cache     %s%n",
        wrappedRate / bareRate,
        wrapped.stats());
    return true;
  }

  /** Prints a dot per second, and returns the last second's rate; those before are the warm-up. */
  private static double rate(
      String name, Replay replay, DebeziumEventDeserializationSchema deserializer)
      throws Exception {
    System.out.printf("  %-9s ", name);
    double rate = 0;
    for (int second = 0; second < SECONDS; second++) {
      long start = System.nanoTime();
      long events = 0;
      while (System.nanoTime() - start < 1_000_000_000L) {
        events += replay.loop(deserializer).size();
      }
      rate = events * 1e9 / (System.nanoTime() - start);
      System.out.print(".");
      System.out.flush();
    }
    System.out.printf(Locale.ROOT, " %,9.0f records/s%n", rate);
    return rate;
  }
}
