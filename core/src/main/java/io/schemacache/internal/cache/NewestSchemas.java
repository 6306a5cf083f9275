package io.schemacache.internal.cache;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;

/** Keeps the schemas that came last from being collected, up to 2 MiB of them. Thread-safe. */
public final class NewestSchemas {

  private static final long LIMIT = Budget.NEWEST_SCHEMAS.bytes() / 2;

  private static final class Kept {
    final TableId table;
    final Schema schema;
    final long bytes;

    Kept(TableId table, Schema schema) {
      this.table = table;
      this.schema = schema;
      this.bytes = SchemaTraits.bytes(schema);
    }
  }

  private final Deque<Kept> kept = new ArrayDeque<>();
  private long bytes;

  public synchronized void keep(TableId table, Schema schema) {
    if (!kept.isEmpty() && kept.getLast().schema == schema) {
      return;
    }
    kept.addLast(new Kept(table, schema));
    bytes += kept.getLast().bytes;
    while (bytes > LIMIT) {
      bytes -= kept.removeFirst().bytes;
    }
  }

  public synchronized void release(Predicate<TableId> tables) {
    kept.removeIf(entry -> tables.test(entry.table));
    bytes = kept.stream().mapToLong(entry -> entry.bytes).sum();
  }
}
