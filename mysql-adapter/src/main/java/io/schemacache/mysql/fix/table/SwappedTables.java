package io.schemacache.mysql.fix.table;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParserBaseListener;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.schemacache.internal.declared.Reshaping;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.mysql.fix.reader.EventFix;
import io.schemacache.mysql.fix.statement.AddedColumns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.jspecify.annotations.Nullable;

/**
 * Tells a pipeline's declarations what an online schema change has done. Such a tool alters a copy,
 * and renames that to the table. On every release, stock gives no event for this by default.
 */
public final class SwappedTables extends MySqlParserBaseListener implements EventFix {
  private final MySqlAntlrDdlParser parser;
  private final MySqlDatabaseSchema database;
  private final StockColumns stockColumns;
  private final RecordUse use;
  private final Map<TableId, Lineage> lineages = new HashMap<>();

  private SwappedTables(
      MySqlAntlrDdlParser parser,
      MySqlDatabaseSchema database,
      StockColumns stockColumns,
      RecordUse use) {
    this.parser = parser;
    this.database = database;
    this.stockColumns = stockColumns;
    this.use = use;
  }

  public static EventFix.Factory factory(MySqlSourceConfig config, RecordUse use)
      throws ReflectiveOperationException {
    DdlListeners listeners = new DdlListeners();
    StockColumns stockColumns = new StockColumns(config);
    return reading ->
        listeners.add(
            reading.context,
            parser ->
                new SwappedTables(parser, reading.context.getDatabaseSchema(), stockColumns, use));
  }

  @Override
  public void accept(Event event, EventListener next) {
    next.onEvent(event);
    if (!lineages.isEmpty()
        && event.getData() instanceof QueryEventData
        && !event.<QueryEventData>getData().getSql().equals("BEGIN")) {
      lineages.forEach(this::tell);
    }
  }

  /** Later DDL makes another schema, so the news is repeated until a row has taken it along. */
  private void tell(TableId table, Lineage lineage) {
    lineage.swapped &= lineage.told == null || !lineage.told.isTaken();
    TableSchema schema =
        lineage.swapped && database.tableFor(table) != null ? database.schemaFor(table) : null;
    if (schema != null) {
      Table now = database.tableFor(table);
      List<Column> columns = stockColumns.of(now);
      columns.replaceAll(
          column ->
              lineage.varying.contains(column.getName())
                  ? column
                  : AddedColumns.withDefault(column, now));
      lineage.told = new Reshaping(columns, lineage.renamed, lineage.explained);
      use.reshapings.put(schema.valueSchema(), lineage.told);
      lineage.varying.forEach(
          column ->
              use.tableNotes.markStale(now.id().toString(), AddedColumns.staleBecause(column)));
    }
  }

  @Override
  public void enterDropTable(MySqlParser.DropTableContext drop) {
    drop.tables().tableName().forEach(table -> lineages.remove(idOf(table)));
  }

  @Override
  public void enterRenameTableClause(MySqlParser.RenameTableClauseContext rename) {
    move(idOf(rename.tableName(0)), idOf(rename.tableName(1)));
  }

  @Override
  public void enterAlterTable(MySqlParser.AlterTableContext alter) {
    TableId table = idOf(alter.tableName());
    Lineage lineage = lineages.computeIfAbsent(table, key -> new Lineage());
    for (MySqlParser.AlterSpecificationContext change : alter.alterSpecification()) {
      List<String> names =
          change.getRuleContexts(MySqlParser.UidContext.class).stream()
              .map(parser::parseName)
              .collect(Collectors.toList());
      lineage.varying.addAll(AddedColumns.withUnknownValues(change, null));
      if (change instanceof MySqlParser.AlterByRenameColumnContext
          || change instanceof MySqlParser.AlterByChangeColumnContext) {
        lineage.rename(names.get(0), names.get(1));
      } else if (change instanceof MySqlParser.AlterByAddColumnContext
          || change instanceof MySqlParser.AlterByDropColumnContext) {
        lineage.explain(names.get(0));
      } else if (change instanceof MySqlParser.AlterByAddColumnsContext) {
        names.forEach(lineage::explain);
      } else if (change instanceof MySqlParser.AlterByRenameContext) {
        move(
            table,
            names.isEmpty()
                ? parser.parseQualifiedTableId(((MySqlParser.AlterByRenameContext) change).fullId())
                : parser.resolveTableId(parser.currentSchema(), names.get(0)));
      }
    }
  }

  private void move(TableId from, TableId to) {
    Lineage lineage = Optional.ofNullable(lineages.remove(from)).orElseGet(Lineage::new);
    lineage.swapped = true;
    lineage.told = null;
    lineages.put(to, lineage);
  }

  private TableId idOf(MySqlParser.TableNameContext table) {
    return parser.parseQualifiedTableId(table.fullId());
  }

  /** What statements have done to one table's columns. */
  private static final class Lineage {
    /** From each first name to today's. */
    final Map<String, String> renamed = new HashMap<>();

    final Set<String> explained = new HashSet<>();

    /** The new columns whose value differs from row to row. */
    final Set<String> varying = new HashSet<>();

    boolean swapped;
    @Nullable Reshaping told;

    void rename(String from, String to) {
      renamed.put(firstNameOf(from), to);
    }

    void explain(String column) {
      explained.add(firstNameOf(column));
    }

    private String firstNameOf(String column) {
      return renamed.keySet().stream()
          .filter(first -> column.equalsIgnoreCase(renamed.get(first)))
          .findFirst()
          .orElse(column);
    }
  }
}
