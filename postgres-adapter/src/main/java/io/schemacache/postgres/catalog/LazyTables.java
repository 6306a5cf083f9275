package io.schemacache.postgres.catalog;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.Fields;
import java.sql.SQLException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tables that are read when they are asked for, and list none.
 *
 * <p>The pipeline connector's {@code getTableSchema} loads every captured table and builds its
 * Connect schemas, takes one table and drops the rest. Which one it wants shows only when it asks.
 */
final class LazyTables extends ConcurrentHashMap<TableId, Table> {
  private static final long serialVersionUID = 1L;

  interface Reader {
    @Nullable Table read(TableId id) throws SQLException;
  }

  private final transient Reader reader;

  private LazyTables(Reader reader) {
    this.reader = reader;
  }

  static void install(Tables empty, Reader reader) throws ReflectiveOperationException {
    Fields.write(
        Fields.read(empty, "tablesByTableId", Object.class), "values", new LazyTables(reader));
  }

  @Override
  public @Nullable Table get(Object id) {
    try {
      return reader.read((TableId) id);
    } catch (SQLException e) {
      throw Failures.rethrow(
          e); // The caller catches it, as it does that of the read which this replaces.
    }
  }
}
