package io.schemacache.internal.runtime;

import io.schemacache.HandOverReason;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.flink.metrics.MetricGroup;

/** What one {@link Subtask} has done. Any thread may read it. */
@SuppressWarnings("EnumOrdinal")
public final class Counters {
  /** What is counted, apart from the hand-overs of each reason. */
  public enum Count {
    PLAN_HITS,
    PLAN_MISSES,
    FAST_RECORDS,
    VERIFIED_RECORDS,
    MISMATCHES,
    DECODED_ROWS,
    HANDED_OVER_ROWS,
    BUILT_IMAGES,
    HANDED_OVER_IMAGES,
    BUILT_CHUNK_ROWS,
    HANDED_OVER_CHUNK_ROWS,
    LOG_COMPARISONS,
    TABLES_WITHOUT_ROOM,
    SINGLE_CATALOG_READS
  }

  /** Each count has a cache line, since the task and the log's thread both write for every row. */
  private static final int SPACING = 8;

  private final AtomicLongArray counts = new AtomicLongArray(SPACING * Count.values().length);
  private final AtomicLongArray handOvers = new AtomicLongArray(HandOverReason.values().length);

  /** For a count that has one writer at a time, which a locked instruction per row would slow. */
  public void add(Count count, long amount) {
    int slot = SPACING * count.ordinal();
    counts.lazySet(slot, counts.get(slot) + amount);
  }

  /** For a count with any number of writers. Returns the new value. */
  public long increment(Count count) {
    return counts.incrementAndGet(SPACING * count.ordinal());
  }

  /** Counts a record that was handed over. Returns the new value. */
  public long increment(HandOverReason reason) {
    return handOvers.incrementAndGet(reason.ordinal());
  }

  public long get(Count count) {
    return counts.get(SPACING * count.ordinal());
  }

  public long get(HandOverReason reason) {
    return handOvers.get(reason.ordinal());
  }

  /** Returns the records that were handed over, for any reason. */
  public long handOvers() {
    return Arrays.stream(HandOverReason.values()).mapToLong(this::get).sum();
  }

  /** Returns a copy that no stage writes to. */
  public Counters snapshot() {
    Counters copy = new Counters();
    for (Count count : Count.values()) {
      copy.add(count, get(count));
    }
    for (HandOverReason reason : HandOverReason.values()) {
      copy.handOvers.set(reason.ordinal(), get(reason));
    }
    return copy;
  }

  /** Publishes a count as a Flink metric, which costs nothing until it is read. */
  public void publish(MetricGroup group, String name, Count count) {
    Metrics.counter(group, name, () -> get(count));
  }
}
