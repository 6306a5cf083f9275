package io.schemacache.mysql.fix.statement;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import io.debezium.antlr.CaseChangingCharStream;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Copies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** A statement of the binlog, in Debezium's grammar. It is parsed only as far as a caller asks. */
final class LoggedStatement {
  /** A name that no job captures. */
  static final TableId NO_TABLE = new TableId("mysql", null, "passed_over");

  final CommonTokenStream tokens;
  final MySqlParser parser;

  /** Its first word, in upper case. */
  final String verb;

  private final String sql;
  private final String database;
  private @Nullable ParserRuleContext tree;

  LoggedStatement(String sql, String database) {
    MySqlLexer lexer =
        new MySqlLexer(new CaseChangingCharStream(CharStreams.fromString(sql), true));
    this.sql = sql;
    this.database = database;
    this.tokens = new CommonTokenStream(lexer);
    this.parser = new MySqlParser(tokens);
    // They would print the statement, with its values.
    lexer.removeErrorListeners();
    parser.removeErrorListeners();
    this.verb = word(1);
  }

  /** Returns null for any other event, and for the start and end of a transaction. */
  static @Nullable LoggedStatement in(Event event) {
    EventData data = event.getData();
    if (!(data instanceof QueryEventData)) {
      return null;
    }
    String sql = ((QueryEventData) data).getSql();
    return sql.equals("BEGIN") || sql.equals("COMMIT") || sql.startsWith("XA ")
        ? null
        : new LoggedStatement(sql, ((QueryEventData) data).getDatabase());
  }

  /** Returns one of the next words, from 1, in upper case. */
  String word(int ahead) {
    return tokens.LT(ahead).getText().toUpperCase(Locale.ROOT);
  }

  boolean isAtEnd() {
    return tokens.LA(1) == MySqlParser.EOF;
  }

  /** Returns the parts of one kind in the whole statement. */
  <T> List<T> parts(Class<T> kind) {
    if (tree == null) {
      tokens.seek(0);
      tree = parser.root();
    }
    return partsOf(tree, kind);
  }

  static <T> List<T> partsOf(ParserRuleContext whole, Class<T> kind) {
    List<T> found = new ArrayList<>();
    for (ParserRuleContext part : whole.getRuleContexts(ParserRuleContext.class)) {
      if (kind.isInstance(part)) {
        found.add(kind.cast(part));
      } else if (!(part instanceof MySqlParser.SelectStatementContext)) {
        found.addAll(partsOf(part, kind));
      }
    }
    return found;
  }

  /** Returns the parts of a name such as {@code `a`.b}. */
  static List<String> namesIn(ParserRuleContext name) {
    List<String> names = new ArrayList<>();
    for (Matcher part =
            Pattern.compile("`((?:[^`]|``)*+)`|\"((?:[^\"]|\"\")*+)\"|[^.`\"]+")
                .matcher(name.getText());
        part.find(); ) {
      names.add(
          part.group(1) != null
              ? part.group(1).replace("``", "`")
              : part.group(2) != null ? part.group(2).replace("\"\"", "\"") : part.group());
    }
    return names;
  }

  TableId idOf(ParserRuleContext name) {
    List<String> names = namesIn(name);
    return names.isEmpty()
        ? NO_TABLE
        : new TableId(
            names.size() > 1 ? names.get(0) : database, null, names.get(names.size() - 1));
  }

  /** Returns the statement's event with {@link #NO_TABLE} in place of some of its names. */
  Event without(List<? extends ParserRuleContext> names, Event event) {
    if (names.isEmpty()) {
      return event;
    }
    StringBuilder changed = new StringBuilder(sql);
    names.stream()
        .sorted(Comparator.comparingInt(name -> -name.start.getStartIndex()))
        .forEach(
            name ->
                changed.replace(
                    sql.offsetByCodePoints(0, name.start.getStartIndex()),
                    sql.offsetByCodePoints(0, name.stop.getStopIndex() + 1),
                    " " + NO_TABLE.toQuotedString('`')));
    QueryEventData query = Copies.subclass(event.getData(), QueryEventData.class);
    query.setSql(changed.toString());
    return new Event(event.getHeader(), query);
  }
}
