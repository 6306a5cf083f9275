package io.schemacache.mysql.fix.value;

import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.SnapshotChangeRecordEmitter;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.util.Clock;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.flink.cdc.connectors.mysql.debezium.reader.SnapshotSplitReader;
import org.apache.flink.cdc.connectors.mysql.debezium.task.MySqlSnapshotSplitReadTask;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.StatementUtils;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk's rows with the values that the binlog has. Stock's {@code SELECT *} lacks the
 * invisible columns, and {@link ChunkCells some types} lose digits on their way through the driver.
 *
 * <p>Stock's loop is private. So its statement gets our list of columns, and when stock runs that,
 * we emit the rows and leave it none.
 */
public final class ChunkRows {
  private static final String STOCKS_START = "SELECT * FROM ";

  private final MySqlValues.Installer values;
  private final ChunkPlans plans;
  private final Slot<MySqlSnapshotSplit> chunk =
      new Slot<>(SnapshotSplitReader.class, "currentSnapshotSplit");
  private final Slot<Connection> open = new Slot<>(JdbcConnection.class, "conn");
  private final Slot<JdbcConnection.ConnectionFactory> factory =
      new Slot<>(JdbcConnection.class, "factory");

  private final Method stocksCell =
      Fields.method(
          MySqlSnapshotSplitReadTask.class,
          "readField",
          ResultSet.class,
          int.class,
          Column.class,
          Table.class);

  private final Slot<Object> stocksTask =
      new Slot<>(SnapshotSplitReader.class, "splitSnapshotReadTask");

  public ChunkRows(MySqlValues.Installer values, ChunkPlans plans)
      throws ReflectiveOperationException {
    this.values = values;
    this.plans = plans;
    String stocks =
        StatementUtils.buildSplitScanQuery(new TableId("d", null, "t"), RowType.of(), true, true);
    if (!stocks.startsWith(STOCKS_START)) {
      throw new ReflectiveOperationException("A chunk's query is now " + stocks);
    }
  }

  /** Fixes a reader that has not started. */
  public void addTo(SnapshotSplitReader reader, StatefulTaskContext context) {
    JdbcConnection jdbc = context.getConnection();
    JdbcConnection.ConnectionFactory stock = factory.get(jdbc);
    factory.set(jdbc, config -> watch(stock.connect(config), reader, context));
    Connection current = open.orNull(jdbc);
    if (current != null) {
      open.set(jdbc, watch(current, reader, context));
    }
  }

  private Connection watch(
      Connection real, SnapshotSplitReader reader, StatefulTaskContext context) {
    return Forwarding.to(Connection.class, real)
        .on(
            "prepareStatement",
            (arguments, call) ->
                ((String) arguments[0]).startsWith(STOCKS_START)
                    ? new Query(reader, context).prepare(real, (String) arguments[0])
                    : call.call())
        .build();
  }

  private final class Query {
    private final StatefulTaskContext context;
    private final Object task;
    private final Table table;
    private final @Nullable ChunkCells[] kinds;

    /**
     * The rows with NULL in the column that the table is cut by belong to its first chunk. Stock
     * has them in none.
     */
    private final String orNull;

    Query(SnapshotSplitReader reader, StatefulTaskContext context) {
      MySqlDatabaseSchema database = context.getDatabaseSchema();
      values.accept(context);
      this.context = context;
      this.task = stocksTask.get(reader);
      this.table = database.tableFor(chunk.get(reader).getTableId());
      MySqlSnapshotSplit range = chunk.get(reader);
      Column key = table.columnWithName(range.getSplitKeyType().getFieldNames().get(0));
      this.orNull =
          range.getSplitStart() == null
                  && range.getSplitEnd() != null
                  && key != null
                  && key.isOptional()
              ? " OR `" + key.name().replace("`", "``") + "` IS NULL"
              : "";
      this.kinds =
          table.columns().stream()
              .map(
                  column ->
                      values.schemas.isCustom(database, table.id(), column)
                          ? null
                          : ChunkCells.of(column))
              .toArray(ChunkCells[]::new);
    }

    PreparedStatement prepare(Connection connection, String sql) throws SQLException {
      Set<String> dropped = droppedColumns(connection);
      StringJoiner columns = new StringJoiner(", ", "SELECT ", " FROM ");
      for (int i = 0; i < kinds.length; i++) {
        String name = table.columns().get(i).name();
        String quoted = "`" + name.replace("`", "``") + "`";
        // The binlog will say that the column has been dropped.
        columns.add(
            dropped.contains(name) ? "NULL" : kinds[i] == null ? quoted : kinds[i].select(quoted));
      }
      PreparedStatement real =
          connection.prepareStatement(columns + sql.substring(STOCKS_START.length()) + orNull);
      return Forwarding.to(PreparedStatement.class, real)
          .on("executeQuery", (arguments, call) -> run(connection, real))
          .build();
    }

    /** A column may have been renamed if another has come, so then none counts as dropped. */
    private Set<String> droppedColumns(Connection connection) throws SQLException {
      Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      names.addAll(table.retrieveColumnNames());
      try (Statement sql = connection.createStatement();
          ResultSet columns =
              sql.executeQuery("SHOW COLUMNS FROM " + table.id().toQuotedString('`'))) {
        while (columns.next()) {
          if (!names.remove(columns.getString(1))) {
            return Collections.emptySet();
          }
        }
      }
      return names;
    }

    /** Returns no rows, under the columns that stock asked for: it fails if one has been added. */
    private ResultSet run(Connection connection, PreparedStatement query) throws Exception {
      plans.start(context.getDatabaseSchema(), table.id());
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          emit(cellsOf(rows));
        }
      } finally {
        plans.end();
      }
      Statement shape = connection.createStatement();
      shape.closeOnCompletion();
      return shape.executeQuery(STOCKS_START + table.id().toQuotedString('`') + " LIMIT 0");
    }

    private @Nullable Object[] cellsOf(ResultSet row) throws SQLException {
      List<Column> columns = table.columns();
      @Nullable Object[] cells = new Object[kinds.length];
      for (int i = 0; i < kinds.length; i++) {
        ChunkCells kind = kinds[i];
        cells[i] =
            kind != null
                ? kind.read(row, i + 1)
                : Forwarding.invoke(stocksCell, task, row, i + 1, columns.get(i), table);
      }
      return cells;
    }

    private void emit(@Nullable Object[] cells) throws InterruptedException {
      MySqlOffsetContext offset = context.getOffsetContext();
      offset.event(table.id(), Clock.SYSTEM.currentTime());
      context
          .getDispatcher()
          .dispatchSnapshotEvent(
              context.getMySqlPartition(),
              table.id(),
              new SnapshotChangeRecordEmitter<>(
                  context.getMySqlPartition(), offset, cells, Clock.SYSTEM),
              context.getSnapshotReceiver());
    }
  }
}
