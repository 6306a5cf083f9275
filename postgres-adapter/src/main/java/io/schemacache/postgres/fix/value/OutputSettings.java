package io.schemacache.postgres.fix.value;

import io.debezium.jdbc.JdbcConnection;
import io.schemacache.internal.reflect.Slot;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Has the server print bytes and intervals in its default styles, the only ones that Debezium reads
 * rightly. The driver sees to dates and floats itself.
 */
public final class OutputSettings {
  static final String SQL = "SET bytea_output = 'hex'; SET IntervalStyle = 'postgres'";

  private final Slot<JdbcConnection.Operations> onConnect =
      new Slot<>(JdbcConnection.class, "initialOps");

  public OutputSettings() throws ReflectiveOperationException {}

  /** For a context whose replication connection is not open yet. */
  public void addTo(PostgresSourceFetchTaskContext context) {
    onConnect.set(context.getReplicationConnection(), session -> session.execute(SQL));
  }
}
