package io.schemacache.mysql.fix.statement;

import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.Table;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a table's shape through {@code CREATE TABLE IF NOT EXISTS … LIKE}, which the server logs
 * even if the table exists. On every release, Debezium gives the table the other's columns then.
 */
public final class RepeatedCreate implements EventFix.Factory {
  @Override
  public EventFix create(BinlogReading reading) {
    MySqlDatabaseSchema database = reading.context.getDatabaseSchema();
    return (event, next) -> {
      LoggedStatement statement = LoggedStatement.in(event);
      if (statement == null
          || !statement.verb.equals("CREATE")
          || !statement.word(3).equals("IF")) {
        next.onEvent(event);
        return;
      }
      List<MySqlParser.TableNameContext> existing = new ArrayList<>();
      for (MySqlParser.CopyCreateTableContext copy :
          statement.parts(MySqlParser.CopyCreateTableContext.class)) {
        Table table = database.tableFor(statement.idOf(copy.tableName(0)));
        Table model = database.tableFor(statement.idOf(copy.tableName(1)));
        if (table != null
            && (model == null
                || !table.columns().equals(model.columns())
                || !table.primaryKeyColumnNames().equals(model.primaryKeyColumnNames()))) {
          existing.add(copy.tableName(0));
        }
      }
      next.onEvent(statement.without(existing, event));
    };
  }
}
