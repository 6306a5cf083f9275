package io.schemacache.internal.cache;

import io.schemacache.SchemaWeigher;
import java.util.function.ToLongFunction;
import org.apache.kafka.connect.data.Schema;

/** The shares of the 64 MiB that a source subtask may retain, in bytes. */
public final class Budget {
  public static final long TOTAL = 64L << 20;

  /** Schemas kept alive for comparison, by each of the caches of row plans and of row types. */
  static final long NEWEST_SCHEMAS = 2L << 20;

  /** How to read each table's cells from the log. */
  public static final long CELL_PLANS = 8L << 20;

  public static final long STRUCT_PLANS = 8L << 20;

  public static final long ROW_PLANS = 36L << 20;

  /** The row encoder's buffers, and a log reader's. */
  private static final long SCRATCH = 1L << 20;

  /** The row types of a deserializer that has no row plans. */
  public static final long ROW_TYPES =
      TOTAL - 2 * NEWEST_SCHEMAS - CELL_PLANS - STRUCT_PLANS - SCRATCH;

  /** Beside row plans, types are only inferred for a new schema or a hand-over. */
  public static final long ROW_TYPES_BESIDE_PLANS = ROW_TYPES - ROW_PLANS;

  private Budget() {}

  /** Estimates a cache's entries, erring high. The schema's name stands in for the table's. */
  public static <V> SchemaWeigher<V> weigher(ToLongFunction<V> valueBytes) {
    // A serializable lambda would name Schema in text, which the shaded jars do not relocate.
    return new SchemaWeigher<V>() {
      private static final long serialVersionUID = 1L;

      @Override
      public int weigh(Schema schema, V value) {
        long bytes = 496 + SchemaTraits.bytes(schema.name()) + valueBytes.applyAsLong(value);
        return (int) Math.min(Integer.MAX_VALUE, bytes);
      }
    };
  }
}
