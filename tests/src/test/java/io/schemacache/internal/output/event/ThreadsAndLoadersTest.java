package io.schemacache.internal.output.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.LibraryLoader;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class ThreadsAndLoadersTest {
  @Test
  void aDecoratorSharedByMistakeGivesRightRows() throws Exception {
    CachingDeserializer shared =
        CachingDeserializer.builder(new StandInDeserializer()).maximumSize(2).build();
    List<Callable<Void>> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      TestTable table = TestTable.of("t" + i % 3, Schema.INT32_SCHEMA, Schema.STRING_SCHEMA);
      SourceRecord record = table.insert(i, Integer.toString(i).repeat(100 * i));
      List<String> expected = Events.describe(new StandInDeserializer().deserialize(record));
      threads.add(
          () -> {
            for (int n = 0; n < 10_000; n++) {
              assertThat(Events.describe(shared.deserialize(record))).isEqualTo(expected);
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads.size());
    try {
      for (Future<Void> thread : pool.invokeAll(threads)) {
        thread.get();
      }
    } finally {
      pool.shutdownNow();
    }
    assertThat(
            shared.stats().fastPathCount()
                + shared.stats().handOverCount(HandOverReason.CONCURRENT_USE))
        .isEqualTo(40_000);
  }

  @Test
  void aCallInTheMiddleOfAnotherGoesToTheDelegate() throws Exception {
    TestTable outer =
        TestTable.of("outer", Schema.INT32_SCHEMA, Schema.STRING_SCHEMA, Schema.INT32_SCHEMA);
    SourceRecord inner = TestTable.of("inner", Schema.INT64_SCHEMA).insert(-1L);
    AtomicReference<CachingDeserializer> cached = new AtomicReference<>();
    cached.set(
        CachingDeserializer.wrap(
            new StandInDeserializer() {
              @Override
              protected Object convertToString(Object value, Schema schema) {
                assertThat(catchThrowable(() -> cached.get().deserialize(inner))).isNull();
                return super.convertToString(value, schema);
              }
            }));
    SourceRecord record = outer.insert(1, "a", 2);
    assertThat(Events.describe(cached.get().deserialize(record)))
        .isEqualTo(Events.describe(new StandInDeserializer().deserialize(record)));
    assertThat(cached.get().stats().handOverCounts())
        .isEqualTo(Map.of(HandOverReason.CONCURRENT_USE, 1L));
    Stock.staticConverters().clear();
  }

  @Test
  void aLoaderThatHeldTheLibraryIsCollected() throws Throwable {
    WeakReference<ClassLoader> loader = useTheFastPathInAThrowawayLoader();
    Await.collection(loader);
    assertThat(loader.get()).isNull();
  }

  private static WeakReference<ClassLoader> useTheFastPathInAThrowawayLoader() throws Throwable {
    try (LibraryLoader loader =
        new LibraryLoader(
            Release.locationOf(CachingDeserializer.class),
            Release.locationOf(SchemaInferenceCache.class),
            Release.locationOf(com.github.benmanes.caffeine.cache.Caffeine.class))) {
      var cached =
          (DebeziumEventDeserializationSchema)
              loader.wrap(
                  CachingDeserializer.class,
                  DebeziumEventDeserializationSchema.class,
                  new StandInDeserializer());
      TestTable table =
          TestTable.of(
              "t",
              Schema.STRING_SCHEMA,
              ZonedTimestamp.schema(),
              org.apache.kafka.connect.data.Date.SCHEMA);
      for (int i = 0; i < 1_000; i++) {
        cached.deserialize(
            table.insert("text", "2024-01-01T00:00:00Z", java.util.Date.from(Instant.EPOCH)));
      }
      assertThat(cached.getClass().getClassLoader()).isSameAs(loader);
      assertThat(cached.getClass().getMethod("stats").invoke(cached).toString())
          .contains("fastPath=1000");
      return new WeakReference<>(loader);
    }
  }
}
