package io.schemacache.benchmarks;

import io.schemacache.SchemaInferenceCache;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.StandInDeserializer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Look-ups that hit, through API that every release has. Two columns let the look-up's cost show.
 */
public enum Hit {
  CACHE_1(1),
  CACHE_5000(5_000),
  DECORATOR_1(1),
  DECORATOR_5000(5_000);

  static final int LOOK_UPS = 5_000;

  private final int tables;

  Hit(int tables) {
    this.tables = tables;
  }

  /** Returns what makes {@link #LOOK_UPS} look-ups, of each table in turn. */
  public Callable<Object> pass() {
    List<SyntheticTable> all =
        IntStream.range(0, tables)
            .mapToObj(i -> new SyntheticTable("t" + i, ColumnType.mixed(2)))
            .toList();
    return name().startsWith("CACHE") ? cache(all) : decorator(all);
  }

  private static Callable<Object> cache(List<SyntheticTable> tables) {
    SchemaInferenceCache<Integer> cache = SchemaInferenceCache.builder().build();
    TableId[] ids =
        IntStream.range(0, LOOK_UPS)
            .mapToObj(i -> TableId.tableId("db", "t" + i % tables.size()))
            .toArray(TableId[]::new);
    Schema[] schemas =
        IntStream.range(0, LOOK_UPS)
            .mapToObj(i -> tables.get(i % tables.size()).schema())
            .toArray(Schema[]::new);
    return () -> {
      int sum = 0;
      for (int i = 0; i < LOOK_UPS; i++) {
        sum += cache.get(ids[i], schemas[i], schema -> schema.fields().size());
      }
      return sum;
    };
  }

  private static Callable<Object> decorator(List<SyntheticTable> tables) {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    Random random = new Random(1);
    List<SourceRecord> records =
        IntStream.range(0, LOOK_UPS)
            .mapToObj(i -> tables.get(i % tables.size()).change("c", random))
            .toList();
    Object[] events = new Object[LOOK_UPS];
    return () -> {
      for (int i = 0; i < LOOK_UPS; i++) {
        events[i] = cached.deserialize(records.get(i));
      }
      return events;
    };
  }
}
