package io.schemacache.mysql.fix.table;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.Table;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.Connector;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;

/** Declares Debezium's columns as the pipeline connector does. */
public final class StockColumns {
  private final MySqlSourceConfig config;
  private final Method typeOf;

  public StockColumns(MySqlSourceConfig config) throws ReflectiveOperationException {
    this.config = config;
    this.typeOf =
        Stream.of(
                Class.forName(
                        Connector.named("mysql").types(), false, MySqlSource.class.getClassLoader())
                    .getMethods())
            .filter(method -> method.getName().equals("fromDbzColumn"))
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException("fromDbzColumn"));
  }

  public List<Column> of(Table table) {
    return table.columns().stream().map(this::declare).collect(Collectors.toList());
  }

  private Column declare(io.debezium.relational.Column column) {
    Object[] arguments =
        typeOf.getParameterCount() == 1
            ? new Object[] {column}
            : new Object[] {column, config.isTreatTinyInt1AsBoolean()};
    return Column.physicalColumn(
        column.name(),
        (DataType) requireNonNull(Forwarding.invoke(typeOf, this, arguments)),
        column.comment(),
        column.defaultValueExpression().orElse(null));
  }
}
