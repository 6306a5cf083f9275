package io.schemacache.mysql.fix.statement;

import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.Table;
import io.debezium.relational.history.HistoryRecord;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.mysql.fix.value.Labels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.flink.cdc.debezium.history.FlinkJsonTableChangeSerializer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The value that ADD COLUMN gives a table's old rows, for which the log has no event. A sink gives
 * them the announced default, and every release announces none for a NOT NULL column that names
 * none.
 */
public final class AddedColumns {
  private AddedColumns() {}

  /**
   * Returns the events of a record of DDL, in which each new column has its old rows' value as its
   * default.
   */
  public static List<SchemaChangeEvent> withDefaults(
      SourceRecord ddl, List<SchemaChangeEvent> events) {
    if (events.stream().noneMatch(AddColumnEvent.class::isInstance)) {
      return events;
    }
    try {
      io.debezium.document.Document history = RecordUtils.getHistoryRecord(ddl).document();
      Set<String> varying = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      new LoggedStatement(history.getString(HistoryRecord.Fields.DDL_STATEMENTS), "")
          .parts(MySqlParser.AlterSpecificationContext.class)
          .forEach(change -> varying.addAll(added(change, AddedColumns::varies)));
      List<SchemaChangeEvent> completed = new ArrayList<>(events);
      for (TableChange change :
          new FlinkJsonTableChangeSerializer()
              .deserialize(history.getArray(HistoryRecord.Fields.TABLE_CHANGES), true)) {
        completed.replaceAll(
            event ->
                event instanceof AddColumnEvent && change.getTable() != null
                    ? withDefaults((AddColumnEvent) event, change.getTable(), varying)
                    : event);
      }
      return completed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static AddColumnEvent withDefaults(
      AddColumnEvent event, Table table, Set<String> varying) {
    return new AddColumnEvent(
        event.tableId(),
        event.getAddedColumns().stream()
            .map(
                added ->
                    varying.contains(added.getAddColumn().getName())
                        ? added
                        : new AddColumnEvent.ColumnWithPosition(
                            withDefault(added.getAddColumn(), table),
                            added.getPosition(),
                            added.getExistedColumnName()))
            .collect(Collectors.toList()));
  }

  /** Returns a new column of a table with its old rows' value as its default. */
  public static Column withDefault(Column column, Table table) {
    io.debezium.relational.Column defined = table.columnWithName(column.getName());
    return column.getDefaultValueExpression() != null || defined == null || defined.isOptional()
        ? column
        : Column.physicalColumn(
            column.getName(),
            column.getType(),
            column.getComment(),
            defined.defaultValueExpression().orElse(implicitDefault(defined)));
  }

  /**
   * Returns the columns that a part of an ALTER TABLE adds, and whose old values no default can
   * give.
   */
  public static List<String> withUnknownValues(
      MySqlParser.AlterSpecificationContext change, @Nullable Table after) {
    List<String> columns = added(change, AddedColumns::varies);
    for (String name : added(change, definition -> !varies(definition))) {
      io.debezium.relational.Column column = after == null ? null : after.columnWithName(name);
      if (column != null
          && !column.isOptional()
          && !column.defaultValueExpression().isPresent()
          && implicitDefault(column) == null) {
        columns.add(name);
      }
    }
    return columns;
  }

  public static String staleBecause(String column) {
    return "the log does not have the values that the new column " + column + " has given them";
  }

  private static List<String> added(
      MySqlParser.AlterSpecificationContext change,
      Predicate<MySqlParser.ColumnDefinitionContext> test) {
    List<String> columns = new ArrayList<>();
    if (change instanceof MySqlParser.AlterByAddColumnContext
        || change instanceof MySqlParser.AlterByAddColumnsContext) {
      List<MySqlParser.ColumnDefinitionContext> definitions =
          change.getRuleContexts(MySqlParser.ColumnDefinitionContext.class);
      for (int i = 0; i < definitions.size(); i++) {
        if (test.test(definitions.get(i))) {
          columns.addAll(
              LoggedStatement.namesIn(change.getRuleContext(MySqlParser.UidContext.class, i)));
        }
      }
    }
    return columns;
  }

  private static boolean varies(MySqlParser.ColumnDefinitionContext column) {
    return column.dataType().getText().equalsIgnoreCase("SERIAL")
        || column.columnConstraint().stream()
            .anyMatch(
                constraint ->
                    constraint instanceof MySqlParser.GeneratedColumnConstraintContext
                        || constraint instanceof MySqlParser.SerialDefaultColumnConstraintContext
                        || constraint.getText().equalsIgnoreCase("AUTO_INCREMENT"))
        || LoggedStatement.partsOf(column, MySqlParser.DefaultValueContext.class).stream()
            .anyMatch(
                value ->
                    value.getText().startsWith("(")
                        || value.getChild(0) instanceof MySqlParser.CurrentTimestampContext);
  }

  /**
   * Returns what the server gives a NOT NULL column with no default, or null if a sink would read
   * that text otherwise.
   */
  private static @Nullable String implicitDefault(io.debezium.relational.Column column) {
    String type = column.typeName().toUpperCase(Locale.ROOT).replaceAll(" (UNSIGNED|ZEROFILL)", "");
    switch (type) {
      case "ENUM":
        return new Labels(column.enumValues()).ofEnum(1);
      case "JSON":
        return "null";
      case "DATE":
        return "1970-01-01"; // A zero date comes as the epoch.
      case "DATETIME":
        return "1970-01-01 00:00:00";
      case "TIME":
        return "00:00:00";
      default:
        return type.matches(
                "(TINY|SMALL|MEDIUM|BIG)?INT(EGER|\\d)?|DEC(IMAL)?|NUMERIC|FIXED|FLOAT\\d?|DOUBLE.*|REAL|BOOL(EAN)?|YEAR")
            ? "0"
            : type.matches("[A-Z ]*(CHAR|TEXT)[A-Z ]*") ? "" : null;
    }
  }
}
