package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Compares a decorator with the bare deserializer: events, exceptions, and what is left of buffers.
 */
public final class Differential {
  public enum Cache {
    COLD,
    WARM,
    SIZE_ONE,
    SERIALIZED,
    VERIFYING
  }

  private record Outcome(List<String> events, String failure, String bufferPositions) {}

  private final Function<DebeziumChangelogMode, DebeziumEventDeserializationSchema> bare;
  private final Function<DebeziumEventDeserializationSchema, CachingDeserializer.Builder> decorate;

  private Differential(
      Function<DebeziumChangelogMode, DebeziumEventDeserializationSchema> bare,
      Function<DebeziumEventDeserializationSchema, CachingDeserializer.Builder> decorate) {
    this.bare = bare;
    this.decorate = decorate;
  }

  public static Differential ofStock() {
    return new Differential(Stock::create, Stock::decorate);
  }

  public static Differential of(
      Function<DebeziumChangelogMode, DebeziumEventDeserializationSchema> bare) {
    return new Differential(bare, CachingDeserializer::builder);
  }

  public Differential declaringThatInferenceIgnoresValues() {
    return new Differential(
        bare, delegate -> decorate.apply(delegate).inferenceIgnoresValues(true));
  }

  public DeserializerStats check(SourceRecord... records) throws Exception {
    return check(List.of(records));
  }

  /**
   * Compares in every cache state, both changelog modes and both methods, and returns the
   * statistics of one more pass with a new decorator, by the method that Flink calls. The records'
   * buffers are rewound afterwards.
   */
  public DeserializerStats check(List<SourceRecord> records) throws Exception {
    for (Cache cache : Cache.values()) {
      for (DebeziumChangelogMode mode : DebeziumChangelogMode.values()) {
        DeserializerStats byList = run(records, cache, mode, false);
        DeserializerStats byCollector = run(records, cache, mode, true);
        // Caffeine picks a victim partly at random.
        if (cache != Cache.SIZE_ONE) {
          assertThat(byCollector).as("the counters of both methods").hasToString(byList.toString());
        }
      }
    }
    return run(records, Cache.SERIALIZED, DebeziumChangelogMode.ALL, true);
  }

  public DeserializerStats run(
      List<SourceRecord> records, Cache cache, DebeziumChangelogMode mode, boolean collector)
      throws Exception {
    // Otherwise the oracle could run the converters of another test's subclass.
    Stock.staticConverters().clear();
    DebeziumEventDeserializationSchema oracle = bare.apply(mode);
    CachingDeserializer.Builder builder = decorate.apply(bare.apply(mode));
    CachingDeserializer cached =
        switch (cache) {
          case COLD, WARM -> builder.build();
          case SIZE_ONE -> builder.maximumSize(1).build();
          case SERIALIZED -> InstantiationUtil.clone(builder.build());
          case VERIFYING -> builder.verifyEvery(2).build();
        };
    List<Buffers> all = records.stream().map(Buffers::new).toList();
    for (int pass = cache == Cache.WARM ? 2 : 1; pass > 0; pass--) {
      for (int i = 0; i < records.size(); i++) {
        Buffers buffers = new Buffers(records.get(i));
        Outcome expected = outcome(oracle, records.get(i), buffers, collector);
        buffers.rewind();
        Outcome actual =
            outcome(
                cache == Cache.COLD ? builder.build() : cached, records.get(i), buffers, collector);
        assertThat(actual)
            .as("record %s, %s, %s, collector %s", i, cache, mode, collector)
            .isEqualTo(expected);
      }
      all.forEach(Buffers::rewind);
    }
    if (cache == Cache.VERIFYING) {
      // A verified record gets stock's result, so only the counters can show a difference in it.
      assertThat(cached.stats().mismatchCount()).isZero();
      assertThat(cached.stats().verifiedCount()).isEqualTo(cached.stats().fastPathCount() / 2);
    }
    return cached.stats();
  }

  private static Outcome outcome(
      DebeziumEventDeserializationSchema deserializer,
      SourceRecord record,
      Buffers buffers,
      boolean collector) {
    List<Event> events = new ArrayList<>();
    Throwable thrown =
        catchThrowable(
            () -> {
              if (collector) {
                deserializer.deserialize(record, new ListCollector<>(events));
              } else {
                events.addAll(deserializer.deserialize(record));
              }
            });
    return new Outcome(
        Events.describe(events),
        thrown == null ? "none" : thrown.getClass().getName() + ": " + thrown.getMessage(),
        Arrays.toString(buffers.positions()));
  }
}
