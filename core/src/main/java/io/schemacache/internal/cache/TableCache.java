package io.schemacache.internal.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.apache.flink.cdc.common.event.TableId;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe Caffeine cache of one entry per table, which starts no thread.
 *
 * @param <T> what is kept for a table
 */
public final class TableCache<T> {
  private final Cache<TableId, T> entries;
  private final Policy<TableId, T> policy;
  private final boolean ignoreCase;
  private final LongAdder evictions = new LongAdder();
  private final LongAdder invalidations = new LongAdder();

  /** Until a table has had to go, no read is recorded: that would be most of a look-up's cost. */
  private volatile boolean hasEvicted;

  private TableCache(Caffeine<? super TableId, ? super T> bound, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    this.entries =
        bound
            .executor(Runnable::run)
            .<TableId, T>evictionListener(
                (table, entry, cause) -> {
                  evictions.increment();
                  hasEvicted = true;
                })
            .build();
    this.policy = entries.policy();
  }

  public static <T> TableCache<T> ofSize(long tables, boolean ignoreCase) {
    return new TableCache<>(Caffeine.newBuilder().maximumSize(tables), ignoreCase);
  }

  /** Weighs an entry each time it is updated. */
  public static <T> TableCache<T> ofWeight(
      long maximum, ToLongFunction<T> weigher, boolean ignoreCase) {
    return new TableCache<T>(
        Caffeine.newBuilder()
            .maximumWeight(maximum)
            .<TableId, T>weigher(
                (table, entry) -> (int) Math.min(Integer.MAX_VALUE, weigher.applyAsLong(entry))),
        ignoreCase);
  }

  public @Nullable T get(TableId table) {
    TableId key = keyOf(table);
    return hasEvicted ? entries.getIfPresent(key) : policy.getIfPresentQuietly(key);
  }

  /** Replaces a table's entry atomically. Null stands for no entry, both ways. */
  public @Nullable T update(TableId table, BiFunction<TableId, @Nullable T, @Nullable T> change) {
    return entries.asMap().compute(keyOf(table), change);
  }

  public void invalidate(TableId table) {
    if (entries.asMap().remove(keyOf(table)) != null) {
      invalidations.increment();
    }
  }

  public void invalidateAll() {
    entries.asMap().keySet().forEach(this::invalidate);
  }

  public long evictionCount() {
    return evictions.sum();
  }

  public long invalidationCount() {
    return invalidations.sum();
  }

  public long size() {
    return entries.estimatedSize();
  }

  public TableId keyOf(TableId id) {
    requireNonNull(id, "tableId");
    if (!ignoreCase) {
      return id;
    }
    String table = id.getTableName().toLowerCase(Locale.ROOT);
    if (id.getSchemaName() == null) {
      return TableId.tableId(table);
    }
    String database = id.getSchemaName().toLowerCase(Locale.ROOT);
    return id.getNamespace() == null
        ? TableId.tableId(database, table)
        : TableId.tableId(id.getNamespace().toLowerCase(Locale.ROOT), database, table);
  }
}
