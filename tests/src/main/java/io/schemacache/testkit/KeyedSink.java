package io.schemacache.testkit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * One subtask of {@link KeyedRows}, with its rows in its checkpoints. A filter runs on any Flink.
 */
public class KeyedSink<T> extends RichFilterFunction<T> implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CHANGES = "changes";

  /** Comes before the key of a row that has had a repeated or invented change. */
  static final String MADE_UP = "made up ";

  private final String name;

  /** The value of the last UPDATE_BEFORE. A SQL source emits it along with its UPDATE_AFTER. */
  private transient Integer removed;

  transient Map<String, Integer> values;
  transient AtomicInteger changes;
  transient volatile boolean closed;
  private transient ListState<String> state;

  public KeyedSink(String name) {
    this.name = name;
  }

  /**
   * Takes Flink CDC's events, JSON with its schema, or SQL rows that end with their table's name.
   */
  @Override
  public boolean filter(T item) throws IOException {
    if (item instanceof DataChangeEvent change) {
      RecordData row = change.after() == null ? change.before() : change.after();
      apply(
          change.tableId().getTableName(),
          row.getInt(0),
          change.before() == null ? null : change.before().getInt(1),
          change.after() == null ? null : row.getInt(1));
    } else if (item instanceof Row row) {
      String table = row.getFieldAs(row.getArity() - 1);
      if (row.getKind() == RowKind.UPDATE_BEFORE) {
        removed = row.getFieldAs(1);
      } else if (row.getKind() == RowKind.DELETE) {
        apply(table, row.getFieldAs(0), row.getFieldAs(1), null);
      } else {
        apply(
            table,
            row.getFieldAs(0),
            row.getKind() == RowKind.INSERT ? null : removed,
            row.getFieldAs(1));
      }
    } else if (item instanceof String json) {
      JsonNode change = JSON.readTree(json).get("payload");
      apply(
          change.at("/source/table").asText(),
          change.at(change.get("after").isNull() ? "/before/id" : "/after/id").intValue(),
          (Integer) change.at("/before/v").numberValue(),
          (Integer) change.at("/after/v").numberValue());
    }
    return false;
  }

  /** Takes null for the image that an INSERT or a DELETE lacks. */
  private void apply(String table, int id, Integer before, Integer after) {
    KeyedRows.named(name).beforeChange();
    if (id != 0) {
      String key = table + ":" + id;
      if (!Objects.equals(before, values.get(key))) {
        values.put(MADE_UP + key, 1);
      }
      values.compute(key, (same, old) -> after);
      changes.incrementAndGet();
    } else if (before != null) {
      KeyedRows.named(name).marked(after);
    }
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("rows", String.class));
    values = new ConcurrentHashMap<>();
    for (String entry : state.get()) {
      String[] parts = entry.split("=", 2);
      values.put(parts[1], Integer.valueOf(parts[0]));
    }
    changes = new AtomicInteger(Objects.requireNonNullElse(values.remove(CHANGES), 0));
    KeyedRows.named(name).opened(this);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    List<String> entries = new ArrayList<>(List.of(changes + "=" + CHANGES));
    values.forEach((key, value) -> entries.add(value + "=" + key));
    state.update(entries);
  }

  @Override
  public void close() {
    closed = true;
  }
}
