package io.schemacache.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest hand-over of each table that has had one in the last minutes. Thread-safe. */
final class RecentHandOvers {
  private final Cache<String, HandOver> byTable;

  RecentHandOvers(Ticker clock) {
    this.byTable =
        Caffeine.newBuilder()
            .maximumSize(100)
            .expireAfterWrite(Duration.ofMinutes(5))
            .ticker(clock)
            .executor(Runnable::run)
            .build();
  }

  void add(@Nullable Object table, HandOver handOver) {
    byTable.put(String.valueOf(table), handOver);
  }

  /** Returns a line for each table, with the reason, the column and the remedy. */
  List<String> describe() {
    return byTable.asMap().entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue().getMessage())
        .sorted()
        .collect(Collectors.toList());
  }
}
