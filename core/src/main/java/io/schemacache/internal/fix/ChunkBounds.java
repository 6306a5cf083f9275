package io.schemacache.internal.fix;

import io.debezium.relational.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which tables' changes stock cannot place in a snapshot chunk.
 *
 * <p>The server cuts a table into chunks in its own order. Stock compares a change's key with the
 * chunks' bounds in Java's order, and often by their {@code toString}. The two orders are sure to
 * agree for numbers alone. Stock drops a change that it places in the wrong chunk.
 */
public final class ChunkBounds {
  /** The fix's name. Each adapter reads such a table's log from its earliest chunk on. */
  public static final String NAME = "chunk-key-order";

  private ChunkBounds() {}

  /** Whether stock can misplace a key against these bounds. An open end has none. */
  public static boolean areUnreliable(Object @Nullable [] start, Object @Nullable [] end) {
    return Stream.of(start, end)
        .filter(Objects::nonNull)
        .flatMap(Arrays::stream)
        .anyMatch(bound -> !(bound instanceof Number));
  }

  /**
   * Returns finished chunks in which each unreliable table has one, which holds every key.
   *
   * @param byWatermark orders chunks by their place in the log
   * @param unbounded removes a chunk's bounds
   */
  public static <I> List<I> merge(
      List<I> chunks,
      Function<I, TableId> table,
      Predicate<I> unreliable,
      Comparator<I> byWatermark,
      UnaryOperator<I> unbounded) {
    Map<TableId, I> earliest = new LinkedHashMap<>();
    List<I> merged = new ArrayList<>();
    for (I chunk : chunks) {
      if (unreliable.test(chunk)) {
        earliest.merge(table.apply(chunk), chunk, BinaryOperator.minBy(byWatermark));
      } else {
        merged.add(chunk);
      }
    }
    earliest.values().forEach(chunk -> merged.add(unbounded.apply(chunk)));
    return merged;
  }
}
