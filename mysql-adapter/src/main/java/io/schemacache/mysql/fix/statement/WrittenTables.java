package io.schemacache.mysql.fix.statement;

import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Finds the tables whose rows a logged statement writes. Those that it only reads do not count. */
final class WrittenTables {
  private WrittenTables() {}

  /** Takes a function that gives a table's definition, if it is known. */
  static List<TableId> of(LoggedStatement statement, Function<TableId, @Nullable Table> tables) {
    if (statement.verb.equals("WITH")) {
      skipTo(statement, "UPDATE|DELETE");
    }
    switch (statement.word(1)) {
      case "INSERT":
      case "REPLACE":
        return first(statement);
      case "LOAD":
        skipTo(statement, "TABLE");
        return first(statement);
      case "UPDATE":
      case "DELETE":
        return changed(statement, tables);
      case "CREATE":
        return statement.parts(MySqlParser.QueryCreateTableContext.class).stream()
            .map(create -> statement.idOf(create.tableName()))
            .collect(Collectors.toList());
      default:
        return Collections.emptyList();
    }
  }

  /** Moves to a word outside all brackets. */
  private static void skipTo(LoggedStatement statement, String words) {
    for (int depth = 0;
        !statement.isAtEnd() && (depth > 0 || !statement.word(1).matches(words));
        statement.tokens.consume()) {
      depth += statement.word(1).equals("(") ? 1 : statement.word(1).equals(")") ? -1 : 0;
    }
  }

  /** Returns the table that is named after the next word and its modifiers. */
  private static List<TableId> first(LoggedStatement statement) {
    while (!statement.isAtEnd()) {
      statement.tokens.consume();
      if (!statement.word(1).matches("(LOW|HIGH)_PRIORITY|DELAYED|QUICK|IGNORE|INTO|FROM")) {
        break;
      }
    }
    return Collections.singletonList(statement.idOf(statement.parser.tableName()));
  }

  private static List<TableId> changed(
      LoggedStatement statement, Function<TableId, @Nullable Table> tables) {
    int start = statement.tokens.index();
    boolean updates = statement.word(1).equals("UPDATE");
    List<TableId> first = first(statement);
    if (statement.isAtEnd() || statement.word(1).matches("SET|WHERE|ORDER|LIMIT")) {
      return first;
    }
    statement.tokens.seek(start);
    ParserRuleContext whole =
        updates ? statement.parser.updateStatement() : statement.parser.deleteStatement();
    Map<String, TableId> joined = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (MySqlParser.AtomTableItemContext item :
        LoggedStatement.partsOf(whole, MySqlParser.AtomTableItemContext.class)) {
      TableId table = statement.idOf(item.tableName());
      joined.put(
          item.alias == null ? table.table() : LoggedStatement.namesIn(item.alias).get(0), table);
    }
    List<TableId> written = new ArrayList<>();
    for (MySqlParser.MultipleDeleteStatementContext delete :
        LoggedStatement.partsOf(whole, MySqlParser.MultipleDeleteStatementContext.class)) {
      delete.tableName().stream()
          .map(statement::idOf)
          .forEach(target -> written.add(joined.getOrDefault(target.table(), target)));
    }
    for (MySqlParser.UpdatedElementContext assignment :
        LoggedStatement.partsOf(whole, MySqlParser.UpdatedElementContext.class)) {
      List<String> column = LoggedStatement.namesIn(assignment.fullColumnName());
      joined.forEach(
          (name, id) -> {
            Table table = tables.apply(id);
            if (column.size() > 1
                ? name.equalsIgnoreCase(column.get(column.size() - 2))
                : table == null || table.columnWithName(column.get(0)) != null) {
              written.add(id);
            }
          });
    }
    // If the grammar does not know the statement, its first table is the likeliest.
    return joined.isEmpty() ? first : written;
  }
}
