package io.schemacache.postgres.catalog;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.debezium.relational.Tables.TableFilter;
import io.schemacache.internal.log.LastTable;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.runtime.Counters.Count;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.ConnectionFactory;

/**
 * A connection that, asked for all captured tables, reads only the one that its caller will keep.
 */
final class CatalogConnection extends PostgresConnection {
  private Catalog catalog;

  /** The table of the chunk that this connection is for, if it is for one. */
  private @Nullable TableId chunkTable;

  /** Whether its user takes tables by name, and never lists them. */
  boolean asksByName;

  /** Does not connect, and has no type registry yet. */
  CatalogConnection(
      Catalog catalog, JdbcConfiguration config, String name, ConnectionFactory factory) {
    super(config, null, name, factory);
    this.catalog = catalog;
  }

  /** Returns a connection that takes over from stock's, which must not be used again. */
  static CatalogConnection replacing(
      PostgresConnection stock, Catalog catalog, @Nullable TableId chunkTable)
      throws ReflectiveOperationException {
    CatalogConnection ours = Copies.shallow(stock, CatalogConnection.class);
    ours.catalog = catalog;
    ours.chunkTable = chunkTable;
    return ours;
  }

  @Override
  public void readSchema(
      Tables tables,
      @Nullable String database,
      @Nullable String schemas,
      TableFilter filter,
      @Nullable ColumnNameFilter columns,
      boolean removeMissing)
      throws SQLException {
    boolean done = false;
    if (catalog.isOn() && schemas == null && columns == null && filter != null) {
      try {
        done = readLess(tables, database, filter);
      } catch (ReflectiveOperationException | LinkageError e) {
        catalog.cannotHook(e);
      }
    }
    if (!done) {
      readAll(tables, database, schemas, filter, columns, removeMissing);
      if (chunkTable == null) {
        catalog.hasReadAll = true;
      }
    }
  }

  /**
   * Stock asks the filter for every column, and the filter tries a pattern for every listed table.
   */
  private void readAll(
      Tables tables,
      @Nullable String database,
      @Nullable String schemas,
      @Nullable TableFilter filter,
      @Nullable ColumnNameFilter columns,
      boolean removeMissing)
      throws SQLException {
    LastTable<Boolean> included = new LastTable<>();
    super.readSchema(
        tables,
        database,
        schemas,
        filter == null ? null : id -> included.get(id, () -> filter.isIncluded(id)),
        columns,
        removeMissing);
  }

  private boolean readLess(Tables tables, @Nullable String database, TableFilter filter)
      throws SQLException, ReflectiveOperationException {
    if (chunkTable != null) {
      return tables.tableIds().stream().allMatch(chunkTable::equals)
          && readOne(tables, database, filter, chunkTable);
    }
    // A table that stock cannot read fails the first read of any table, so that one is stock's.
    if (!catalog.hasReadAll || tables.size() > 0) {
      return false;
    }
    TableId wanted = catalog.tableBeingSplit();
    if (wanted != null) {
      return readOne(tables, database, filter, wanted);
    }
    if (!asksByName) {
      return false;
    }
    LazyTables.install(
        tables,
        id -> {
          Tables read = new Tables();
          if (!readOne(read, database, filter, id)) {
            readAll(read, database, null, filter, null, true);
          }
          return read.forTable(id);
        });
    return true;
  }

  /**
   * Takes stock's steps, for one table. Returns false, having added nothing, if only stock's whole
   * read can tell.
   */
  private boolean readOne(Tables tables, @Nullable String database, TableFilter filter, TableId id)
      throws SQLException {
    // Stock uses a name as a pattern, in which a backslash does not match itself. Two ids with dots
    // can be equal.
    if (id.catalog() != null
        || id.schema() == null
        || !filter.isIncluded(id)
        || (id.schema() + id.table()).matches("(?s).*[\\\\.].*")) {
      return false;
    }
    DatabaseMetaData metadata = connection().getMetaData();
    String schema = literal(id.schema());
    String table = literal(id.table());
    try (ResultSet found = metadata.getTables(database, schema, table, supportedTableTypes())) {
      if (!found.next() || !isTableType(found.getString("TABLE_TYPE"))) {
        return false;
      }
    }
    List<Column> columns =
        getColumnsDetails(
                database, schema, table, id::equals, null, metadata, Collections.emptySet())
            .get(id);
    if (columns == null) {
      return false;
    }
    List<String> key = readPrimaryKeyOrUniqueIndexNames(metadata, id);
    Collections.sort(columns);
    tables.overwriteTable(id, columns, key, null);
    catalog.counters.increment(Count.SINGLE_CATALOG_READS);
    return true;
  }

  private static String literal(String name) {
    return name.replaceAll("[_%]", "\\\\$0");
  }
}
