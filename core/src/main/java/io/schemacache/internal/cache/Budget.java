package io.schemacache.internal.cache;

import io.schemacache.SchemaWeigher;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Schema;

/**
 * The 64 MiB that a source subtask may retain. Each store of plans gets its bound from one of these
 * shares, which divide that total among them.
 */
public enum Budget {
  /** How to read each table's cells from the log. */
  CELL_PLANS(8),
  STRUCT_PLANS(8),
  ROW_PLANS(36),
  /** Beside row plans, types are only inferred for a new schema or a hand-over. */
  ROW_TYPES(7),
  /**
   * Schemas kept alive for comparison: half by the row plans' cache, and half by the row types'.
   */
  NEWEST_SCHEMAS(4),
  /** The row encoder's buffers, and a log reader's. */
  SCRATCH(1);

  private static final long TOTAL_BYTES = 64L << 20;

  private final int parts;

  Budget(int parts) {
    this.parts = parts;
  }

  public long bytes() {
    return TOTAL_BYTES * parts / Arrays.stream(values()).mapToInt(share -> share.parts).sum();
  }

  /**
   * Returns an empty account of this share, for a store that evicts nothing.
   *
   * @param leastEntries how many entries the user wants kept, whatever memory they take
   */
  public Account open(long leastEntries) {
    return new Account(bytes(), leastEntries);
  }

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

  /** What one store holds of its share. For one thread. */
  public static final class Account {
    private final long limit;
    private final long leastEntries;
    private long used;
    private long entries;

    private Account(long limit, long leastEntries) {
      this.limit = limit;
      this.leastEntries = leastEntries;
    }

    /** Books an entry and returns true, unless there is no room for it. */
    public boolean tryAdd(long bytes) {
      if (used + bytes > limit && entries >= leastEntries) {
        return false;
      }
      used += bytes;
      entries++;
      return true;
    }

    public void remove(long bytes) {
      used -= bytes;
      entries--;
    }

    /** Starts again from the sizes of the entries that the store still holds. */
    public void recount(LongStream sizes) {
      LongSummaryStatistics held = sizes.summaryStatistics();
      used = held.getSum();
      entries = held.getCount();
    }
  }
}
