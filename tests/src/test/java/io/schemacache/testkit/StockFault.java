package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.SideBySide.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A case that one of the trial's warnings is about.
 *
 * @param setUp runs before the jobs start
 * @param changes runs once they read the log
 * @param stockGives a regular expression for the rows as a sink would read them, or for the failure
 */
public record StockFault(String warning, String setUp, String changes, String stockGives) {
  /**
   * Shows that stock is wrong as the warning says, that we are the same, and that the trial gave
   * the warning.
   */
  public void confirm(SideBySide both, RunnableWithException change, String trialSaid)
      throws Exception {
    both.sync();
    change.run();
    String seen =
        both.assertSame().map(failure -> "fails: " + failure).orElseGet(() -> rowsOf(both.stock));
    System.out.println(warning + ": " + seen);
    assertThat(seen).matches("(?s)" + stockGives);
    assertThat(trialSaid).contains("\"id\" : \"" + warning + "\"");
  }

  private static String rowsOf(Side side) {
    Map<TableId, Schema> schemas = new HashMap<>();
    List<String> rows = new ArrayList<>();
    for (Event event : SideBySide.eventsOf(side)) {
      if (event instanceof CreateTableEvent create) {
        schemas.put(create.tableId(), create.getSchema());
      } else if (event instanceof SchemaChangeEvent change) {
        schemas.compute(
            change.tableId(), (id, schema) -> SchemaUtils.applySchemaChangeEvent(schema, change));
      } else if (event instanceof DataChangeEvent change) {
        Schema schema = schemas.get(change.tableId());
        RecordData row = change.after() == null ? change.before() : change.after();
        rows.add(
            IntStream.range(0, schema.getColumnCount())
                .mapToObj(i -> schema.getColumnNames().get(i) + "=" + read(schema, row, i))
                .toList()
                .toString());
      }
    }
    return String.join(" ", rows).replace('[', '<').replace(']', '>');
  }

  private static Object read(Schema schema, RecordData row, int column) {
    try {
      Object value =
          RecordData.createFieldGetter(schema.getColumnDataTypes().get(column), column)
              .getFieldOrNull(row);
      return value instanceof byte[] bytes
          ? HexFormat.of().formatHex(bytes)
          : String.valueOf(value);
    } catch (RuntimeException | AssertionError e) {
      return "unreadable";
    }
  }

  @Override
  public String toString() {
    return warning;
  }
}
