package io.schemacache.mysql.fix.table;

import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParserBaseListener;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableEditor;
import io.debezium.relational.TableId;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Debezium's picture of a table true through DDL. It ignores CONVERT TO CHARACTER SET, a
 * table's new default, and the default of a database that it has not seen made. A redefined column
 * keeps its old character set, length and NOT NULL. So text is garbled, or a NULL becomes 0.
 *
 * <p>This listener runs first, and changes the table that Debezium's own then start from.
 */
public final class AlteredColumns extends MySqlParserBaseListener {
  private final MySqlAntlrDdlParser parser;
  private final MySqlSourceConfig config;

  /**
   * The databases whose default has been asked for. Any table there may be renamed to a captured
   * one.
   */
  private final Set<String> asked = new HashSet<>();

  private AlteredColumns(MySqlAntlrDdlParser parser, MySqlSourceConfig config) {
    this.parser = parser;
    this.config = config;
  }

  public static Consumer<StatefulTaskContext> installer() throws ReflectiveOperationException {
    DdlListeners listeners = new DdlListeners();
    return context ->
        listeners.add(context, parser -> new AlteredColumns(parser, context.getSourceConfig()));
  }

  @Override
  public void enterColumnCreateTable(MySqlParser.ColumnCreateTableContext create) {
    TableId table = parser.parseQualifiedTableId(create.tableName().fullId());
    if (asked.add(table.catalog())) {
      // Without a character set, Debezium reads UTF-8.
      parser
          .charsetNameForDatabase()
          .computeIfAbsent(
              table.catalog(),
              name -> charsetOf(name).filter(charset -> !charset.startsWith("utf8")).orElse(null));
    }
  }

  @Override
  public void enterAlterTable(MySqlParser.AlterTableContext alter) {
    Table old =
        parser.databaseTables().forTable(parser.parseQualifiedTableId(alter.tableName().fullId()));
    if (old == null) {
      return;
    }
    TableEditor table = old.edit();
    alter.alterSpecification().forEach(change -> followCharset(change, table));
    for (MySqlParser.AlterSpecificationContext change : alter.alterSpecification()) {
      if (change instanceof MySqlParser.AlterByModifyColumnContext) {
        MySqlParser.AlterByModifyColumnContext modify =
            (MySqlParser.AlterByModifyColumnContext) change;
        forget(modify.uid(0), modify.columnDefinition(), table);
      } else if (change instanceof MySqlParser.AlterByChangeColumnContext) {
        MySqlParser.AlterByChangeColumnContext rename =
            (MySqlParser.AlterByChangeColumnContext) change;
        forget(rename.oldColumn, rename.columnDefinition(), table);
      }
    }
    parser.databaseTables().overwriteTable(table.create());
  }

  /** In {@code ADD (a …, b …)}, Debezium gives each column's NOT NULL to the next one. */
  @Override
  public void exitDdlStatement(MySqlParser.DdlStatementContext statement) {
    MySqlParser.AlterTableContext alter = statement.alterTable();
    Table altered =
        alter == null
            ? null
            : parser
                .databaseTables()
                .forTable(parser.parseQualifiedTableId(alter.tableName().fullId()));
    if (alter == null || altered == null) {
      return;
    }
    TableEditor table = altered.edit();
    for (MySqlParser.AlterByAddColumnsContext list :
        alter.getRuleContexts(MySqlParser.AlterByAddColumnsContext.class)) {
      for (int i = 0; i < list.uid().size(); i++) {
        Column column = table.columnWithName(parser.parseName(list.uid(i)));
        if (column != null && !table.primaryKeyColumnNames().contains(column.name())) {
          table.updateColumn(
              column
                  .edit()
                  .optional(
                      list.columnDefinition(i).columnConstraint().stream()
                          .noneMatch(
                              constraint -> constraint.getText().equalsIgnoreCase("NOTNULL")))
                  .create());
        }
      }
      parser.databaseTables().overwriteTable(table.create());
    }
  }

  private void followCharset(MySqlParser.AlterSpecificationContext change, TableEditor table) {
    boolean converts = change instanceof MySqlParser.AlterByConvertCharsetContext;
    String charset = null;
    if (converts || change instanceof MySqlParser.AlterByDefaultCharsetContext) {
      charset = charsetIn(change);
    }
    for (MySqlParser.TableOptionContext option :
        change.getRuleContexts(MySqlParser.TableOptionContext.class)) {
      charset = charset == null ? charsetIn(option) : charset;
    }
    if (charset == null) {
      return;
    }
    table.setDefaultCharsetName(charset);
    for (Column column : table.columns()) {
      if (converts && column.typeUsesCharset()) {
        table.updateColumn(column.edit().charsetName(charset).create());
      }
    }
  }

  /** A redefinition keeps nothing of a column but its place, and a key's NOT NULL. */
  private void forget(
      MySqlParser.UidContext name,
      MySqlParser.ColumnDefinitionContext definition,
      TableEditor table) {
    Column old = table.columnWithName(parser.parseName(name));
    if (old != null) {
      table.updateColumn(
          Column.editor()
              .name(old.name())
              .position(old.position())
              .type(old.typeName())
              .jdbcType(old.jdbcType())
              .optional(old.isOptional() || !table.primaryKeyColumnNames().contains(old.name()))
              .charsetName(
                  definition.columnConstraint().stream()
                      .map(this::charsetIn)
                      .filter(Objects::nonNull)
                      .findFirst()
                      .orElse(null))
              .create());
    }
  }

  private @Nullable String charsetIn(org.antlr.v4.runtime.ParserRuleContext clause) {
    return parser.extractCharset(
        clause.getRuleContext(MySqlParser.CharsetNameContext.class, 0),
        clause.getRuleContext(MySqlParser.CollationNameContext.class, 0));
  }

  private Optional<String> charsetOf(String database) {
    try (JdbcConnection server = DebeziumUtils.createMySqlConnection(config)) {
      return server.prepareQueryAndMap(
          "SELECT default_character_set_name FROM information_schema.schemata WHERE schema_name = ?",
          query -> query.setString(1, database),
          rows -> rows.next() ? Optional.of(rows.getString(1)) : Optional.empty());
    } catch (SQLException e) {
      throw new IllegalStateException("Could not ask for the character set of " + database, e);
    }
  }
}
