package io.schemacache.benchmarks;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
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

  @Param public Scenario scenario;

  /** One contender, or several joined by {@code +}, which then take turns by the iteration. */
  @Param({"STOCK", "TYPE_ONLY", "CACHED", "FLOOR"})
  public String who;

  private final List<DebeziumEventDeserializationSchema> deserializers = new ArrayList<>();
  private final List<Replay> replays = new ArrayList<>();
  private int turn;
  private Replay replay;
  private DebeziumEventDeserializationSchema deserializer;

  /** Builds the stream, and checks that each contender but the floor gives stock's events. */
  @Setup
  public void setUp() throws Exception {
    List<SourceRecord> records = scenario.records();
    Replay checked = new Replay(records);
    DebeziumEventDeserializationSchema stock = scenario.deserializer(scenario.inference());
    List<Event> expected = checked.loop(stock);
    List<String> described = Events.describe(expected);
    for (String name : who.split("[+]", -1)) {
      DebeziumEventDeserializationSchema contender =
          switch (Contender.valueOf(name)) {
            case STOCK -> stock;
            case TYPE_ONLY -> scenario.deserializer(new TypeOnlyCache(scenario.inference()));
            case CACHED -> decorate(stock);
            case FLOOR ->
                new Floor(
                    expected.stream()
                        .filter(DataChangeEvent.class::isInstance)
                        .map(DataChangeEvent.class::cast)
                        .toList());
          };
      if (!(contender instanceof Floor)
          && !Events.describe(checked.loop(contender)).equals(described)) {
        throw new IllegalStateException(name + " differs from stock in " + scenario);
      }
      deserializers.add(contender);
      replays.add(checked.copy());
    }
    // Compacts the records, so that their layout does not depend on when the first collection came.
    System.gc();
  }

  private CachingDeserializer decorate(DebeziumEventDeserializationSchema stock) {
    CachingDeserializer.Builder builder =
        CachingDeserializer.builder(stock).inferenceIgnoresValues(scenario == Scenario.CAPTURE);
    return (scenario == Scenario.ALWAYS_MISS ? builder.maximumSize(1) : builder).build();
  }

  @Setup(Level.Iteration)
  public void nextTurn() {
    deserializer = deserializers.get(turn);
    replay = replays.get(turn);
    turn = (turn + 1) % deserializers.size();
  }

  /** Checks that the decorator took the path that the scenario claims to measure. */
  @TearDown(Level.Iteration)
  public void checkPath() {
    if (deserializer instanceof CachingDeserializer cached) {
      DeserializerStats stats = cached.stats();
      long unexpected =
          switch (scenario) {
            case HANDED_OVER, BARE_NUMERIC -> stats.fastPathCount();
            case ALWAYS_MISS -> stats.hitCount() - stats.missCount() / 100 + stats.handOverCount();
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
