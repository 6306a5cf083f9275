package io.schemacache.postgres.fix.value;

import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/**
 * Has the pipeline connector declare a STRING for each type that it does not know, such as {@code
 * tsvector}. 3.5 and 3.6 fail on one, and name no table. They take any enumeration for a STRING, so
 * this registry calls such a type one.
 */
public final class TextTypes extends TypeRegistry {
  private IntPredicate unknown;
  private Slot<List<String>> labels;

  /** Never runs: an instance is a copy of Debezium's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private TextTypes() {
    super(null);
  }

  /**
   * Returns a change to the registry of each connection with which tables are declared, and no row
   * is read.
   */
  public static Consumer<PostgresConnection> installer(PostgresSourceConfig config) {
    try {
      StockTypes types = new StockTypes(config);
      Slot<TypeRegistry> registry = new Slot<>(PostgresConnection.class, "typeRegistry");
      Slot<List<String>> labels = new Slot<>(PostgresType.class, "enumValues");
      return connection -> {
        TypeRegistry stock = registry.get(connection);
        TextTypes ours = Copies.subclass(stock, TextTypes.class);
        ours.unknown = oid -> types.isText(oid, stock);
        ours.labels = labels;
        registry.set(connection, ours);
      };
    } catch (ReflectiveOperationException e) {
      return connection -> {}; // The source is no pipeline's, or its reader says that the fix is
      // off.
    }
  }

  @Override
  public PostgresType get(int oid) {
    if (!unknown.test(oid)) {
      return super.get(oid);
    }
    PostgresType type = Copies.subclass(super.get(oid), PostgresType.class);
    labels.set(type, Collections.emptyList());
    return type;
  }
}
