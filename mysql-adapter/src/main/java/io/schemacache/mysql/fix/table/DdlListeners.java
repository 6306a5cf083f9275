package io.schemacache.mysql.fix.table;

import io.debezium.antlr.AntlrDdlParserListener;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.connector.mysql.antlr.listener.MySqlAntlrDdlParserListener;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.TableEditor;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.internal.reflect.Slot;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * The one way into Debezium's parser of DDL. A listener that is added runs before Debezium's own.
 */
final class DdlListeners {
  private final Slot<MySqlAntlrDdlParser> parser =
      new Slot<>(MySqlDatabaseSchema.class, "ddlParser");
  private final Slot<List<ParseTreeListener>> listeners =
      new Slot<>(MySqlAntlrDdlParserListener.class, "listeners");

  DdlListeners() throws ReflectiveOperationException {}

  <L extends ParseTreeListener> L add(
      StatefulTaskContext context, Function<MySqlAntlrDdlParser, L> maker) {
    MySqlAntlrDdlParser current = parser.get(context.getDatabaseSchema());
    if (!(current instanceof Parser)) {
      current = Copies.subclass(current, Parser.class);
      ((Parser) current).joining = all -> {};
      parser.set(context.getDatabaseSchema(), current);
    }
    L listener = maker.apply(current);
    ((Parser) current).joining =
        ((Parser) current).joining.andThen(all -> listeners.get(all).add(0, listener));
    return listener;
  }

  /** An instance is a copy of Debezium's. */
  private static final class Parser extends MySqlAntlrDdlParser {
    @SuppressWarnings("NullAway.Init")
    Consumer<AntlrDdlParserListener> joining;

    /** A UNIQUE key that stands in for the primary one leaves its columns nullable. */
    @Override
    public void parsePrimaryIndexColumnNames(
        MySqlParser.IndexColumnNamesContext names, TableEditor table) {
      List<io.debezium.relational.Column> before = table.columns();
      super.parsePrimaryIndexColumnNames(names, table);
      if (names.getParent().getToken(MySqlParser.PRIMARY, 0) == null) {
        before.forEach(table::updateColumn);
      }
    }

    @Override
    protected AntlrDdlParserListener createParseTreeWalkerListener() {
      AntlrDdlParserListener all = super.createParseTreeWalkerListener();
      joining.accept(all);
      return all;
    }
  }
}
