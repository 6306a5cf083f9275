package io.schemacache.postgres.fix.shape;

import io.debezium.connector.postgresql.PgOid;
import io.debezium.relational.Table;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.declared.DeclaredTable;
import io.schemacache.internal.declared.Description;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.postgres.fix.table.PostgresPipelineConnector;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * The table of a chunk's rows, or of the changes after a relation message, and the catalog when the
 * first of them was read.
 */
final class RowsShape implements Description {
  final int oid;
  final List<Attribute> columns;
  final @Nullable CatalogTable catalog;
  final ZoneId zone;

  /**
   * Whether the user has asked for schema changes, with which stock has NOT NULL follow the
   * catalog, and goes back to older shapes.
   */
  final boolean followsStock;

  /** The newest transaction that the log had shown, or nothing for a chunk. */
  OptionalInt horizon = OptionalInt.empty();

  boolean isChunk;

  /**
   * Whether the server has described the table before on this connection, so that something has
   * happened to it.
   */
  boolean isRepeated;

  private final Table table;
  private final Schema schema;
  private final ColumnNameFilter wanted;

  RowsShape(
      int oid,
      List<Attribute> columns,
      @Nullable CatalogTable catalog,
      Table table,
      Schema schema,
      ColumnNameFilter wanted,
      CacheOptions options) {
    String zoneName = options.stockSetting(DeclarationRules.ZONE_OPTION, "systemDefault");
    this.oid = oid;
    this.columns = columns;
    this.catalog = catalog;
    this.table = table;
    this.schema = schema;
    this.wanted = wanted;
    this.zone = zoneName.equals("systemDefault") ? ZoneId.systemDefault() : ZoneId.of(zoneName);
    this.followsStock =
        Boolean.parseBoolean(options.stockSetting(DeclarationRules.CHANGES_OPTION, ""));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void follow(DeclaredTable declared) {
    new Migration(declared, this).follow();
  }

  boolean isWanted(String column) {
    return wanted.matches(null, table.id().schema(), table.id().table(), column);
  }

  /**
   * Returns a column as stock would declare it. Debezium takes the quotes off a relation's name
   * that has them.
   */
  Column columnNamed(String name) {
    return schema.getColumns().get(placeOf(name)).copy(name);
  }

  private int placeOf(String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name.equals(name))
        .findFirst()
        .getAsInt();
  }

  DataType trueTypeOf(String name) {
    io.debezium.relational.Column column = table.columns().get(placeOf(name));
    return PostgresPipelineConnector.trueType(
        columnNamed(name).getType(),
        column.length() == DecimalType.MAX_PRECISION || column.nativeType() == PgOid.MONEY);
  }
}
