package io.schemacache.postgres.catalog;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Fields;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/**
 * The pipeline source's configuration, which parses Debezium's once. Its emitter asks for that
 * several times per table, and each parse compiles a pattern for every table.
 */
public final class ParsedConfig extends PostgresSourceConfig {
  private static final long serialVersionUID = 1L;

  private transient PostgresSourceConfig stock;
  private transient PostgresConnectorConfig parsed;

  /** Never runs, since each release has another: an instance is a copy of stock's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private ParsedConfig() {
    super(
        0, null, null, null, null, 0, 0, 0, 0, false, false, null, null, null, null, 0, null, null,
        0, null, null, 0, 0, null, false, false, 0, false, false);
  }

  /** Replaces a configuration wherever a source holds it. */
  public static void install(Object source, PostgresSourceConfig stock)
      throws ReflectiveOperationException {
    for (java.lang.reflect.Field slot : Fields.holding(source, stock)) {
      ParsedConfig ours = Copies.shallow(stock, ParsedConfig.class);
      ours.stock = stock;
      ours.parsed = stock.getDbzConnectorConfig();
      slot.set(source, ours);
    }
  }

  @Override
  public PostgresConnectorConfig getDbzConnectorConfig() {
    return parsed;
  }

  private Object writeReplace() {
    return stock;
  }
}
