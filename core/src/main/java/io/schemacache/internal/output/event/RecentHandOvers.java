package io.schemacache.internal.output.event;

import io.schemacache.internal.output.event.row.Outcome.HandOver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest hand-over of each table that has had one in the last minutes. Thread-safe. */
final class RecentHandOvers {
  private static final int MAX_TABLES = 100;
  private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final LongSupplier nanos;

  /** Oldest first. */
  private final Map<@Nullable Object, Sighting> byTable = new LinkedHashMap<>(16, 0.75f, true);

  RecentHandOvers(LongSupplier nanos) {
    this.nanos = nanos;
  }

  synchronized void add(@Nullable Object table, HandOver handOver) {
    byTable.put(table, new Sighting(handOver, nanos.getAsLong()));
    if (byTable.size() > MAX_TABLES) {
      byTable.remove(byTable.keySet().iterator().next());
    }
  }

  /** Returns a line for each table, with the reason, the column and the remedy. */
  synchronized List<String> describe() {
    long now = nanos.getAsLong();
    byTable.values().removeIf(seen -> now - seen.at > KEPT_NANOS);
    return byTable.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue().handOver)
        .sorted()
        .collect(Collectors.toList());
  }

  private static final class Sighting {
    final HandOver handOver;
    final long at;

    Sighting(HandOver handOver, long at) {
      this.handOver = handOver;
      this.at = at;
    }
  }
}
