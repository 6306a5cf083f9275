package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.relational.RelationalTableFilters;
import io.schemacache.internal.reflect.Slot;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Keeps a chunk's backfill from narrowing the publication. With {@code publication.autocreate.mode:
 * filtered}, 3.5 and 3.6 set it to the chunk's one table, and the other tables' changes of that
 * time are never published. Upstream has no fix.
 */
public final class FilteredPublication {
  private final Slot<RelationalTableFilters> tables =
      new Slot<>(PostgresReplicationConnection.class, "tableFilter");
  private final PostgresSourceConfig config;

  public FilteredPublication(PostgresSourceConfig config) throws ReflectiveOperationException {
    this.config = config;
  }

  public void addTo(PostgresSourceFetchTaskContext context) {
    tables.set(context.getReplicationConnection(), config.getTableFilters());
  }
}
