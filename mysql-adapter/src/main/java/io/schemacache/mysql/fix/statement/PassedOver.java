package io.schemacache.mysql.fix.statement;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Copies;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Hides a table that has been read again from everything that reads the binlog, up to its chunks.
 * That part of the log may hold what stopped the job, and has the table's older shapes. Each event
 * stays, since an offset counts them, and names a table that is not captured.
 */
public final class PassedOver implements EventFix {
  private final BinlogReading reading;
  private final Set<String> tables;

  /** Takes the names of the tables that have been read again. */
  public PassedOver(BinlogReading reading, Set<String> tables) {
    this.reading = reading;
    this.tables =
        tables.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }

  @Override
  public void accept(Event event, EventListener next) {
    next.onEvent(tables.isEmpty() ? event : hiding(event));
  }

  private Event hiding(Event event) {
    if (event.getData() instanceof TableMapEventData) {
      TableMapEventData map = event.getData();
      if (!hides(new TableId(map.getDatabase(), null, map.getTable()), event)) {
        return event;
      }
      TableMapEventData other = Copies.subclass(map, TableMapEventData.class);
      other.setDatabase(LoggedStatement.NO_TABLE.catalog());
      other.setTable(LoggedStatement.NO_TABLE.table());
      return new Event(event.getHeader(), other);
    }
    LoggedStatement statement = LoggedStatement.in(event);
    if (statement == null || !statement.verb.matches("ALTER|CREATE|DROP|RENAME|TRUNCATE")) {
      return event;
    }
    List<ParserRuleContext> names =
        new ArrayList<>(statement.parts(MySqlParser.TableNameContext.class));
    statement
        .parts(MySqlParser.AlterByRenameContext.class)
        .forEach(rename -> names.add(rename.uid() != null ? rename.uid() : rename.fullId()));
    // A copy that is made now may take the table's place later.
    statement
        .parts(MySqlParser.CopyCreateTableContext.class)
        .forEach(copy -> names.remove(copy.tableName(1)));
    names.removeIf(name -> !hides(statement.idOf(name), event));
    return statement.without(names, event);
  }

  private boolean hides(TableId named, Event event) {
    String name = named.toString().toLowerCase(Locale.ROOT);
    Table table =
        tables.contains(name) ? reading.context.getDatabaseSchema().tableFor(named) : null;
    if (table == null) {
      return false;
    }
    return reading.horizon.holds(table.id(), event);
  }
}
