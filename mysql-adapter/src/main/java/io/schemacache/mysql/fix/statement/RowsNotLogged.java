package io.schemacache.mysql.fix.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.mysql.fix.reader.BinlogReading;
import io.schemacache.mysql.fix.reader.EventFix;
import io.schemacache.mysql.fix.value.UnreadableEvents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches for statements that change a captured table's rows with no rows event. Every release
 * ignores them. It stops if rows would be missing, and lists the table as stale if the sink only
 * keeps old ones.
 */
public final class RowsNotLogged implements EventFix {
  private final BinlogReading reading;
  private final @Nullable TableNotes notes;

  private RowsNotLogged(BinlogReading reading, @Nullable TableNotes notes) {
    this.reading = reading;
    this.notes = notes;
  }

  /** Takes the notes of a job that declares its tables, or else null. */
  public static Factory factory(@Nullable TableNotes notes) throws ReflectiveOperationException {
    Slot<EventDeserializer> decoders = new Slot<>(BinaryLogClient.class, "eventDeserializer");
    return reading -> {
      decoders
          .get(reading.context.getBinaryLogClient())
          .setEventDataDeserializer(EventType.EXECUTE_LOAD_QUERY, Load::new);
      return new RowsNotLogged(reading, notes);
    };
  }

  @Override
  public void accept(Event event, EventListener next) {
    EventData data = event.getData();
    LoggedStatement statement =
        data instanceof Load
            ? new LoggedStatement(((Load) data).sql, ((Load) data).database)
            : LoggedStatement.in(event);
    if (statement == null || !UnreadableEvents.isWanted(event, reading.context)) {
      next.onEvent(event);
    } else if (statement.verb.equals("ALTER")) {
      alter(statement, event, next);
    } else {
      List<TableId> written =
          captured(
              WrittenTables.of(statement, reading.context.getDatabaseSchema()::tableFor), event);
      if (!written.isEmpty()) {
        throw new Stop(
            written,
            String.format(
                "A session has logged its change of table %s at %s as a statement, with no rows. Set binlog_format to ROW in every session that writes there, and %s.",
                joined(written),
                UnreadableEvents.placeOf(event, reading.context),
                Stop.READ_AGAIN));
      }
      next.onEvent(event);
    }
  }

  private void alter(LoggedStatement statement, Event event, EventListener next) {
    List<TableId> stale = new ArrayList<>();
    for (MySqlParser.AlterTableContext alter :
        statement.parts(MySqlParser.AlterTableContext.class)) {
      TableId table = statement.idOf(alter.tableName());
      stale.addAll(captured(Collections.singletonList(table), event));
      for (MySqlParser.AlterSpecificationContext change : alter.alterSpecification()) {
        if (change instanceof MySqlParser.AlterByExchangePartitionContext) {
          TableId other =
              statement.idOf(((MySqlParser.AlterByExchangePartitionContext) change).tableName());
          refuse(
              Arrays.asList(table, other),
              "EXCHANGE PARTITION has swapped rows between " + table + " and " + other,
              event);
        } else if (change instanceof MySqlParser.AlterByImportTablespaceContext
            || change instanceof MySqlParser.AlterByImportPartitionContext) {
          refuse(
              Collections.singletonList(table),
              "IMPORT TABLESPACE has brought rows into " + table,
              event);
        }
      }
    }
    next.onEvent(event);
    if (notes != null) {
      stale.forEach(table -> markStale(notes, table, statement));
    }
  }

  private void markStale(TableNotes into, TableId id, LoggedStatement alter) {
    if (!alter.parts(MySqlParser.AlterByDropPartitionContext.class).isEmpty()
        || !alter.parts(MySqlParser.AlterByTruncatePartitionContext.class).isEmpty()) {
      into.markStale(id.toString(), "a partition was dropped or emptied");
    }
    Table table = reading.context.getDatabaseSchema().tableFor(id);
    if (table != null) {
      alter
          .parts(MySqlParser.AlterSpecificationContext.class)
          .forEach(
              change ->
                  AddedColumns.withUnknownValues(change, table)
                      .forEach(
                          column ->
                              into.markStale(id.toString(), AddedColumns.staleBecause(column))));
    }
  }

  private void refuse(List<TableId> tables, String cause, Event event) {
    List<TableId> captured = captured(tables, event);
    if (!captured.isEmpty()) {
      throw new Stop(
          captured,
          String.format(
              "%s at %s, and the log does not have them. To go on, %s.",
              cause, UnreadableEvents.placeOf(event, reading.context), Stop.READ_AGAIN));
    }
  }

  /** Returns the captured tables whose snapshot may lack what an event has done. */
  private List<TableId> captured(List<TableId> tables, Event event) {
    return tables.stream()
        .map(reading.context.getDatabaseSchema()::tableFor)
        .filter(Objects::nonNull)
        .map(Table::id)
        .distinct()
        .filter(
            table ->
                reading
                        .context
                        .getSourceConfig()
                        .getMySqlConnectorConfig()
                        .getTableFilters()
                        .dataCollectionFilter()
                        .isIncluded(table)
                    && !reading.horizon.holds(table, event))
        .collect(Collectors.toList());
  }

  private static String joined(List<TableId> tables) {
    return tables.stream().map(TableId::toString).collect(Collectors.joining(" and "));
  }

  /** The event of a LOAD DATA statement, which the client would skip. */
  private static final class Load implements EventData {
    private static final long serialVersionUID = 1L;

    final String database;
    final String sql;

    //   | thread: 4 | time: 4 | length of the database: 1 | error: 2 | length of the status: 2 |
    //   | about the file: 13 | status | database, and a zero byte | statement |
    Load(com.github.shyiko.mysql.binlog.io.ByteArrayInputStream in) throws IOException {
      in.read(11);
      in.read(in.readInteger(2) + 13);
      this.database = in.readZeroTerminatedString();
      this.sql = new String(in.read(in.available()), UTF_8);
    }
  }
}
