package io.schemacache.internal.log;

import io.debezium.relational.Column;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.Key.KeyMapper;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.StructGenerator;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.TableSchemaBuilder;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.debezium.relational.ValueConverter;
import io.debezium.relational.ValueConverterProvider;
import io.debezium.relational.mapping.ColumnMappers;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's builder of table schemas, with an adapter's {@link ValueFixes}. The plans take their
 * converters from what it builds, and hand over to that, so no way leads back to a wrong value.
 */
public final class FixedSchemas extends TableSchemaBuilder {
  private ValueFixes fixes;
  private CustomConverterRegistry custom;

  /** Never runs: an instance is a copy of stock's. */
  @SuppressWarnings({"NullAway.Init", "UnusedMethod"})
  private FixedSchemas() {
    super(null, null, null, null, false, false);
  }

  /** The way into the builder of a database's schemas. */
  public static final class Installer {
    private final Slot<TableSchemaBuilder> builder =
        new Slot<>(RelationalDatabaseSchema.class, "schemaBuilder");
    private final Slot<ValueConverterProvider> converters =
        new Slot<>(TableSchemaBuilder.class, "valueConverterProvider");
    private final Slot<CustomConverterRegistry> custom =
        new Slot<>(TableSchemaBuilder.class, "customConverterRegistry");

    public Installer() throws ReflectiveOperationException {}

    /** Has each table that is built from now on get the fixes. Returns false if that was so. */
    public boolean install(
        RelationalDatabaseSchema database, Function<ValueConverterProvider, ValueFixes> fixes) {
      TableSchemaBuilder stock = builder.get(database);
      if (stock instanceof FixedSchemas) {
        return false;
      }
      FixedSchemas ours = Copies.subclass(stock, FixedSchemas.class);
      ours.fixes = fixes.apply(converters.get(stock));
      ours.custom = custom.get(stock);
      converters.set(ours, ours.fixes);
      builder.set(database, ours);
      return true;
    }

    /** Whether the user has a converter for a column, which must get stock's own cells. */
    public boolean isCustom(RelationalDatabaseSchema database, TableId table, Column column) {
      return custom.get(builder.get(database)).getValueConverter(table, column).isPresent();
    }
  }

  @Override
  public TableSchema create(
      String prefix,
      String envelope,
      Table table,
      ColumnNameFilter filter,
      ColumnMappers mappers,
      KeyMapper keys) {
    List<Column> columns =
        table.columns().stream().map(fixes::describe).collect(Collectors.toList());
    Table described =
        columns.equals(table.columns())
            ? table
            : table
                .edit()
                .setColumns(columns)
                .setPrimaryKeyNames(table.primaryKeyColumnNames())
                .create();
    return super.create(prefix, envelope, described, filter, mappers, keys);
  }

  @Override
  protected @Nullable ValueConverter createValueConverterFor(
      TableId table, Column column, @Nullable Field field) {
    if (field == null) {
      return null;
    }
    ValueConverter converter = super.createValueConverterFor(table, column, field);
    return converter == null || custom.getValueConverter(table, column).isPresent()
        ? converter
        : new CheckedConverter(converter, fixes, table, column);
  }

  @Override
  protected StructGenerator createValueGenerator(
      Schema schema,
      TableId table,
      List<Column> columns,
      ColumnNameFilter filter,
      ColumnMappers mappers) {
    try {
      return new CheckedGenerator(
          super.createValueGenerator(schema, table, columns, filter, mappers), table, schema);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Debezium's generator of rows has changed", e);
    }
  }
}
