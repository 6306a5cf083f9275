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
import org.apache.flink.cdc.common.event.OperationType;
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

  private final String name;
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
          change.after() == null ? null : row.getInt(1),
          change.op() == OperationType.UPDATE);
    } else if (item instanceof Row row && row.getKind() != RowKind.UPDATE_BEFORE) {
      apply(
          row.getFieldAs(row.getArity() - 1),
          row.getFieldAs(0),
          row.getKind() == RowKind.DELETE ? null : row.getFieldAs(1),
          row.getKind() == RowKind.UPDATE_AFTER);
    } else if (item instanceof String json) {
      JsonNode change = JSON.readTree(json).get("payload");
      String op = change.get("op").asText();
      apply(
          change.at("/source/table").asText(),
          change.at(op.equals("d") ? "/before/id" : "/after/id").intValue(),
          op.equals("d") ? null : change.at("/after/v").intValue(),
          op.equals("u"));
    }
    return false;
  }

  private void apply(String table, int id, Integer value, boolean update) {
    KeyedRows.named(name).beforeChange();
    if (id != 0) {
      values.compute(table + ":" + id, (same, old) -> value);
      changes.incrementAndGet();
    } else if (update) {
      KeyedRows.named(name).marked(value);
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
