package io.schemacache.benchmarks;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;

/**
 * Measures what one decorator with default settings retains after abuse. Exits with 1 above the
 * bound.
 */
public final class MemoryBenchmark {
  private static final int MIB = 1 << 20;
  private static final long BOUND = 200L * MIB;
  private static final List<ColumnType> COLUMNS = ColumnType.mixed(50);

  private MemoryBenchmark() {}

  public static void main(String[] args) throws Exception {
    System.out.printf("Heap limit: %d MiB%n", Runtime.getRuntime().maxMemory() / MIB);
    Random random = new Random(1);
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    cached.deserialize(new SyntheticTable("first", COLUMNS).change("c", random));
    long baseline = liveBytes();
    long schemaBytes = bytesPerSchema(baseline);

    for (int i = 0; i < 100_000; i++) {
      cached.deserialize(new SyntheticTable("t" + i, COLUMNS).change("c", random));
    }
    long afterTables = report("100,000 short-lived tables", baseline);
    System.out.printf(
        Locale.ROOT,
        "Per cached table: %,d bytes, of which the schema is %,d%n",
        afterTables / cached.stats().size(),
        schemaBytes);

    for (int i = 0; i < 100_000; i++) {
      cached.deserialize(new SyntheticTable("snapshot", COLUMNS).change("r", random));
    }
    long afterTwins = report("100,000 equal schemas of one table", baseline);

    for (int i = 0; i < 100; i++) {
      cached.deserialize(
          i % 2 == 0
              ? TestTable.of("large" + i, Schema.BYTES_SCHEMA).insert(ByteBuffer.allocate(32 * MIB))
              : TestTable.of("large" + i, Schema.STRING_SCHEMA).insert("x".repeat(32 * MIB)));
    }
    long afterRows = report("rows of 32 MiB on 100 tables", baseline);

    System.out.println(cached.stats());
    if (Math.max(afterTables, Math.max(afterTwins, afterRows)) > BOUND
        || cached.stats().handOverCount() > 0) {
      System.out.printf("FAILED: expected at most %d MiB, and no hand-overs%n", BOUND / MIB);
      System.exit(1);
    }
  }

  private static long bytesPerSchema(long baseline) {
    List<Schema> schemas =
        IntStream.range(0, 10_000)
            .mapToObj(i -> new SyntheticTable("t" + i, COLUMNS).schema())
            .toList();
    return (liveBytes() - baseline) / schemas.size();
  }

  private static long report(String step, long baseline) {
    long retained = liveBytes() - baseline;
    System.out.printf(Locale.ROOT, "Retained after %s: %.1f MiB%n", step, (double) retained / MIB);
    return retained;
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
