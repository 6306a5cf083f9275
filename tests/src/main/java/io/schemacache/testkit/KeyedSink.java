package io.schemacache.testkit;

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
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/**
 * One subtask of {@link KeyedRows}, with its rows in its checkpoints. A filter runs on any Flink.
 */
public class KeyedSink extends RichFilterFunction<Event> implements CheckpointedFunction {
  private static final long serialVersionUID = 1L;
  private static final String CHANGES = "changes";

  private final String name;
  transient Map<String, Integer> values;
  transient AtomicInteger changes;
  transient volatile boolean closed;
  private transient ListState<String> state;

  public KeyedSink(String name) {
    this.name = name;
  }

  @Override
  public boolean filter(Event event) {
    if (event instanceof DataChangeEvent change) {
      KeyedRows.named(name).beforeChange();
      RecordData row = change.after() == null ? change.before() : change.after();
      String key = change.tableId().getTableName() + ":" + row.getInt(0);
      if (row.getInt(0) == 0) {
        if (change.op() == OperationType.UPDATE) {
          KeyedRows.named(name).marked(row.getInt(1));
        }
        return false;
      }
      values.compute(key, (same, old) -> change.after() == null ? null : row.getInt(1));
      changes.incrementAndGet();
    }
    return false;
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
