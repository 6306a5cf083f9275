package io.schemacache.postgres.fix.table;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import java.util.List;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/**
 * Has a pipeline's one-off copy declare a partitioned table at its start, with the others. Stock
 * lists none, and batch mode takes no later declaration.
 */
public final class PartitionedCopy {
  private PartitionedCopy() {}

  /**
   * Changes the settings of the emitter of a reader that has no split yet, if its snapshot has such
   * a table.
   */
  public static Object declareIn(Object reader, PostgresSourceConfig config, CacheOptions options)
      throws ReflectiveOperationException {
    PostgresDialect dialect = new PostgresDialect(config);
    List<io.debezium.relational.TableId> stocks = dialect.discoverDataCollections(config);
    if (!ServerCheck.forSnapshot(dialect, config, options, stocks).equals(stocks)) {
      Object emitter = Fields.read(reader, "recordEmitter", Object.class);
      Fields.write(
          Fields.read(emitter, "sourceConfig", Object.class), "includePartitionedTables", true);
    }
    return reader;
  }
}
