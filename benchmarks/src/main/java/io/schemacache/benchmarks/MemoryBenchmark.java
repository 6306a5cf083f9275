package io.schemacache.benchmarks;

import com.sun.management.ThreadMXBean;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.cache.Budget;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.mysql.binlog.BinlogReplay;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Measures what the library retains after abuse, with default settings and beyond what the
 * connector holds. Exits with 1 above the bound.
 */
public final class MemoryBenchmark {
  private static final int MIB = 1 << 20;
  private static final double BOUND_MIB = 64;
  private static final List<ColumnType> COLUMNS = ColumnType.mixed(50);

  private final Random random = new Random(1);

  private MemoryBenchmark() {}

  public static void main(String[] args) throws Exception {
    new MemoryBenchmark().run();
  }

  private void run() throws Exception {
    System.out.printf(
        "Heap limit: %d MiB%n%n| After | Retained, MiB |%n|---|--:|%n",
        Runtime.getRuntime().maxMemory() / MIB);
    feed(1, i -> insert("first", COLUMNS));
    SyntheticTable wide = new SyntheticTable("wide", ColumnType.mixed(1_000));
    Struct wideRow = wide.row(random);
    double decorator =
        Collections.max(
            List.of(
                report(
                    "A snapshot of 10,000 tables of 250 columns",
                    () -> feed(10_000, i -> insert("t" + i, ColumnType.mixed(250)))),
                report(
                    "A snapshot of 10,000 tables of 1,000 columns",
                    () -> feed(10_000, i -> insert("t" + i, ColumnType.mixed(1_000)))),
                report(
                    "20,000 equal schemas of one table",
                    () -> feed(20_000, i -> insert("t", COLUMNS))),
                report(
                    "5,000 live tables of 1,000 columns",
                    () ->
                        feed(
                            5_000,
                            i -> new TestTable("t" + i, wide.schema()).change("c", null, wideRow))),
                manyNarrowTables(),
                liveTablesAllHit(),
                report(
                    "Rows of 32 MiB on 100 tables", () -> feed(100, MemoryBenchmark::largeRow))));
    double binlog = binlogPlans();
    // Row types beside row plans are weighed like those alone, against their smaller share.
    require(
        decorator + binlog + (double) Budget.ROW_TYPES.bytes() / MIB <= BOUND_MIB,
        "a source retains at most 64 MiB");
    require(
        inference() + binlog <= BOUND_MIB, "a source that caches row types retains at most 64 MiB");
    require(weakCache() <= BOUND_MIB, "a cache with weak schemas keeps few alive");

    require(sinkPlans() <= BOUND_MIB, "a sink retains at most 64 MiB");
    require(transformPlans() <= BOUND_MIB, "a transform retains at most 64 MiB");

    SourceRecord huge =
        TestTable.of("huge", Schema.BYTES_SCHEMA, Schema.STRING_SCHEMA)
            .insert(new byte[100 * MIB], "a short text");
    double stock = allocatedMib(new StandInDeserializer(), huge);
    double cached = allocatedMib(CachingDeserializer.wrap(new StandInDeserializer()), huge);
    System.out.printf(
        Locale.ROOT,
        "%nA row of 100 MiB allocates %.0f MiB, and in stock %.0f MiB.%n",
        cached,
        stock);
    require(cached <= stock, "a large row needs no more heap than in stock");
  }

  private double manyNarrowTables() throws Exception {
    SyntheticTable narrow = new SyntheticTable("narrow", ColumnType.mixed(2));
    return report(
        "100,000 live tables of 2 columns",
        () ->
            feed(
                100_000,
                i ->
                    new TestTable("t" + i, narrow.schema()).change("c", null, narrow.row(random))));
  }

  private double liveTablesAllHit() throws Exception {
    List<SyntheticTable> live = liveTables();
    return report(
        "10,000 live tables of 50 columns, which all hit",
        () -> {
          CachingDeserializer cached =
              feed(2 * live.size(), i -> live.get(i % live.size()).change("c", random));
          require(cached.stats().hitCount() == live.size(), "10,000 live tables all hit");
          return cached;
        });
  }

  private double inference() throws Exception {
    List<SyntheticTable> live = liveTables();
    return report(
        "`CachingTypeInference`: 10,000 live tables of 50 columns, five of them TIMESTAMP(3)",
        () -> {
          CachingTypeInference inference =
              CachingTypeInference.wrap(new DebeziumSchemaDataTypeInference());
          for (SyntheticTable table : live) {
            for (int i = 0; i < 8; i++) {
              inference.infer(table.row(random), table.schema());
            }
          }
          return inference;
        });
  }

  private static double weakCache() throws Exception {
    return report(
        "`SchemaInferenceCache` with weak schemas: 10,000 tables of 250 columns",
        () -> {
          SchemaInferenceCache<Integer> cache =
              SchemaInferenceCache.builder().weakSchemas(true).build();
          for (int i = 0; i < 10_000; i++) {
            cache.get(
                TableId.tableId("db", "t" + i),
                new SyntheticTable("t" + i, ColumnType.mixed(250)).schema(),
                schema -> schema.fields().size());
          }
          return cache;
        });
  }

  private static double binlogPlans() throws Exception {
    WideBinlog.play(new BinlogReplay(Map.of())); // The DDL parser keeps static caches.
    double stock = retainedMib(() -> WideBinlog.play(new BinlogReplay(Map.of())));
    double planned =
        retainedMib(
            () -> {
              BinlogReplay replay = WideBinlog.play(new BinlogReplay(Map.of()).plan(0, true));
              require(
                  replay.metric("handedOverRowCount") == 0 && replay.metric("builtImageCount") > 0,
                  "the plans serve the rows");
              return replay;
            });
    return print("Binlog plans: 5,000 tables of 1,000 columns", planned - stock);
  }

  private static double sinkPlans() throws Exception {
    ClassLoader doris = StageMemory.dorisConnector();
    StageMemory.sink(doris, "doris-cached", 1, 2);
    return print(
        "A sink's plans: 1,000 tables of 1,000 columns",
        retainedMib(() -> StageMemory.sink(doris, "doris-cached", 1_000, 1_000))
            - retainedMib(() -> StageMemory.sink(doris, "doris", 1_000, 1_000)));
  }

  private static double transformPlans() throws Exception {
    StageMemory.transform(true, 1, 2);
    return print(
        "A transform's plans: 1,000 tables of 50 columns, with a computed column and a filter",
        retainedMib(() -> StageMemory.transform(true, 1_000, 50))
            - retainedMib(() -> StageMemory.transform(false, 1_000, 50)));
  }

  private static List<SyntheticTable> liveTables() {
    return IntStream.range(0, 10_000).mapToObj(i -> new SyntheticTable("t" + i, COLUMNS)).toList();
  }

  private SourceRecord insert(String table, List<ColumnType> columns) {
    return new SyntheticTable(table, columns).change("r", random);
  }

  private static SourceRecord largeRow(int table) {
    return table % 2 == 0
        ? TestTable.of("large" + table, Schema.BYTES_SCHEMA).insert(ByteBuffer.allocate(32 * MIB))
        : TestTable.of("large" + table, Schema.STRING_SCHEMA).insert("x".repeat(32 * MIB));
  }

  private static CachingDeserializer feed(int count, IntFunction<SourceRecord> record)
      throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    for (int i = 0; i < count; i++) {
      cached.deserialize(record.apply(i));
    }
    require(cached.stats().fastPathCount() == count, "the fast path serves every record");
    return cached;
  }

  private static double allocatedMib(
      DebeziumEventDeserializationSchema deserializer, SourceRecord record) throws Exception {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long before = threads.getCurrentThreadAllocatedBytes();
    deserializer.deserialize(record);
    return (double) (threads.getCurrentThreadAllocatedBytes() - before) / MIB;
  }

  private static double report(String step, Callable<Object> subject) throws Exception {
    return print(step, retainedMib(subject));
  }

  private static double print(String step, double mib) {
    System.out.printf(Locale.ROOT, "| %s | %.1f |%n", step, mib);
    return mib;
  }

  private static double retainedMib(Callable<Object> subject) throws Exception {
    long before = liveBytes();
    Object kept = subject.call();
    try {
      return (double) (liveBytes() - before) / MIB;
    } finally {
      Reference.reachabilityFence(kept);
      Reference.reachabilityFence(subject); // It holds the live schemas.
    }
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static void require(boolean holds, String promise) {
    if (!holds) {
      throw new IllegalStateException("Broken promise: " + promise);
    }
  }
}
