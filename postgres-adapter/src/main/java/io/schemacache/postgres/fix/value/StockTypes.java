package io.schemacache.postgres.fix.value;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.relational.Table;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.Connector;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/** Declares Debezium's columns as the pipeline connector does. Thread-safe. */
public final class StockTypes {
  private final Method typeOf;
  private final PostgresConnectorConfig config;
  private final Map<Integer, Boolean> unknown = new ConcurrentHashMap<>();

  public StockTypes(PostgresSourceConfig source) throws ReflectiveOperationException {

    this.typeOf =
        Class.forName(
                Connector.named("postgres").types(),
                false,
                PostgresSourceConfig.class.getClassLoader())
            .getMethod(
                "fromDbzColumn",
                io.debezium.relational.Column.class,
                PostgresConnectorConfig.class,
                TypeRegistry.class);
    this.config = source.getDbzConnectorConfig();
  }

  public Schema declare(Table table, TypeRegistry registry) {

    return Schema.newBuilder()
        .setColumns(
            table.columns().stream()
                .map(
                    column ->
                        Column.physicalColumn(
                            column.name(),
                            isText(column.nativeType(), registry)
                                ? DataTypes.STRING().copy(column.isOptional())
                                : typeOf(column, registry),
                            column.comment(),
                            column.defaultValueExpression().orElse(null)))
                .collect(Collectors.toList()))
        .primaryKey(table.primaryKeyColumnNames())
        .comment(table.comment())
        .build();
  }

  /** Whether the connector does not know a type, so that its values come as the server's text. */
  public boolean isText(int type, TypeRegistry registry) {
    return unknown.computeIfAbsent(
        type,
        oid -> {
          try {
            typeOf(
                io.debezium.relational.Column.editor()
                    .name("any")
                    .nativeType(oid)
                    .length(1)
                    .scale(0)
                    .create(),
                registry);
            return false;
          } catch (UnsupportedOperationException e) {
            return true;
          }
        });
  }

  private DataType typeOf(io.debezium.relational.Column column, TypeRegistry registry) {
    return (DataType) requireNonNull(Forwarding.invoke(typeOf, this, column, config, registry));
  }
}
