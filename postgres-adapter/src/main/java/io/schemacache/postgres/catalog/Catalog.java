package io.schemacache.postgres.catalog;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Counters;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.relational.connection.JdbcConnectionPoolFactory;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one dialect reads the catalog. It keeps no table: each is read when stock would read it.
 * Thread-safe.
 */
public final class Catalog {
  /** Its name in options and metrics. */
  public static final String NAME = "catalog";

  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

  final Counters counters;
  volatile boolean hasReadAll;

  private final AtomicBoolean on;
  private final Map<Thread, TableId> beingSplit = new ConcurrentHashMap<>();

  /** Made late, since it links to the connector. */
  private @Nullable Connections connections;

  public Catalog(Subtask subtask) {
    this.counters = subtask.counters;
    this.on = new AtomicBoolean(subtask.options.enabled() && subtask.options.isOn(NAME));
  }

  public void register(MetricGroup parent) {
    MetricGroup group = parent.addGroup(NAME);
    group.gauge("enabled", (Gauge<Integer>) () -> isOn() ? 1 : 0);
    counters.publish(group, "singleReadCount", Count.SINGLE_CATALOG_READS);
  }

  public boolean isOn() {
    return on.get();
  }

  /** Turns to stock's way for good. */
  public void cannotHook(Throwable cause) {
    if (on.compareAndSet(true, false)) {
      LOG.warn(
          "Schema Cache reads the catalog as stock does: this connector release has no place for another way ({}). The events are the same.",
          cause.toString());
    }
  }

  /**
   * Opens a pooled connection. A failure to connect is thrown as it is: the pool has retried
   * already.
   */
  public JdbcConnection open(
      JdbcSourceConfig config, JdbcConnectionPoolFactory pool, Supplier<JdbcConnection> stock) {
    if (isOn()) {
      try {
        return connections().open(config, pool);
      } catch (ReflectiveOperationException | LinkageError e) {
        cannotHook(e);
      } catch (SQLException e) {
        throw new FlinkRuntimeException(e);
      }
    }
    return stock.get();
  }

  /**
   * Marks a connection whose user takes tables by name, so that each is read when it is asked for.
   */
  public PostgresConnection askingByName(PostgresConnection connection) {
    if (connection instanceof CatalogConnection) {
      ((CatalogConnection) connection).asksByName = true;
    }
    return connection;
  }

  /** Runs stock's query for one table's schema, which keeps nothing of the other tables. */
  public <T> T querying(TableId table, Supplier<T> query) {
    beingSplit.put(Thread.currentThread(), table);
    try {
      return query.get();
    } finally {
      beingSplit.remove(Thread.currentThread());
    }
  }

  /**
   * Takes over the connection of a context that was just configured. A chunk's reads its own table
   * alone.
   */
  public void adopt(PostgresSourceFetchTaskContext context, SourceSplitBase split) {
    try {
      if (isOn()) {
        connections()
            .replaceIn(
                context, split.isSnapshotSplit() ? split.asSnapshotSplit().getTableId() : null);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      cannotHook(e);
    }
  }

  @Nullable TableId tableBeingSplit() {
    return beingSplit.get(Thread.currentThread());
  }

  private synchronized Connections connections() {
    if (connections == null) {
      connections = new Connections(this);
    }
    return connections;
  }
}
