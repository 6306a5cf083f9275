package io.schemacache.benchmarks;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Events;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The time to deserialize one record, for each scenario and contender. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class DeserializerBenchmark {
  /** Who deserializes. */
  public enum Contender {
    STOCK,
    TYPE_ONLY,
    CACHED,
    FLOOR
  }

  // JMH varies the parameter that sorts last fastest, which keeps a scenario's contenders together.
  @Param public Scenario scenario;
  @Param public Contender who;

  private Replay replay;
  private DebeziumEventDeserializationSchema deserializer;

  /** Builds the stream, and checks that the contender gives stock's events. */
  @Setup
  public void setUp() throws Exception {
    replay = new Replay(scenario.records());
    DebeziumEventDeserializationSchema stock = scenario.deserializer(scenario.inference());
    List<Event> expected = replay.loop(stock);
    deserializer =
        switch (who) {
          case STOCK -> stock;
          case TYPE_ONLY -> scenario.deserializer(new TypeOnlyCache(scenario.inference()));
          case CACHED ->
              CachingDeserializer.builder(stock)
                  .inferenceIgnoresValues(scenario == Scenario.CAPTURE)
                  .build();
          case FLOOR -> new Floor(expected.stream().map(DataChangeEvent.class::cast).toList());
        };
    if (who != Contender.FLOOR
        && !Events.describe(replay.loop(deserializer)).equals(Events.describe(expected))) {
      throw new IllegalStateException(who + " differs from stock in " + scenario);
    }
    // Compacts the records, so that their layout does not depend on when the first collection came.
    System.gc();
  }

  /** Checks that the decorator took the path that the scenario claims to measure. */
  @TearDown
  public void checkPath() {
    if (deserializer instanceof CachingDeserializer cached) {
      DeserializerStats stats = cached.stats();
      long unexpected =
          switch (scenario) {
            case HANDED_OVER -> stats.fastPathCount();
            case ALWAYS_MISS -> stats.hitCount() + stats.handOverCount();
            default -> stats.handOverCount() + stats.evictionCount();
          };
      if (unexpected > 0) {
        throw new IllegalStateException(scenario + " took another path: " + stats);
      }
    }
  }

  @Benchmark
  public List<? extends Event> deserialize() throws Exception {
    return deserializer.deserialize(replay.next());
  }
}
