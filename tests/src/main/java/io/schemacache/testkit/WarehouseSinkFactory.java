package io.schemacache.testkit;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkFunctionProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;

/**
 * The YAML sink {@code type: warehouse}. Its option {@code into} names a {@link Recording} for the
 * tables whose names start with {@code moving}, and {@code keyed} names {@link KeyedRows} for the
 * others. A failure takes rows back, and no DDL.
 */
@SuppressWarnings("deprecation") // Flink 1.18 runs it, where this interface is the short way.
public final class WarehouseSinkFactory extends RecordingSinkFactory {
  /** A row, with the schema by which its subtask reads it. */
  public record Written(Schema schema, DataChangeEvent change) implements Event {}

  @Override
  public String identifier() {
    return "warehouse";
  }

  @Override
  protected EventSinkProvider sink(Map<String, String> options) {
    return FlinkSinkFunctionProvider.of(new Function(options.get("keyed"), options.get("into")));
  }

  @Override
  protected MetadataApplier applier(Map<String, String> options) {
    return new Applier(options.get("into"));
  }

  @SuppressWarnings("try")
  private static final class Applier implements MetadataApplier {
    private static final long serialVersionUID = 1L;

    private final String into;
    private final EnumSet<SchemaChangeEventType> accepted =
        EnumSet.allOf(SchemaChangeEventType.class);

    Applier(String into) {
      this.into = into;
    }

    @Override
    public MetadataApplier setAcceptedSchemaEvolutionTypes(Set<SchemaChangeEventType> types) {
      accepted.retainAll(types);
      return this;
    }

    @Override
    public boolean acceptsSchemaEvolutionType(SchemaChangeEventType type) {
      return accepted.contains(type);
    }

    @Override
    public void applySchemaChange(SchemaChangeEvent change) {
      Recording.named(into).add(change);
    }
  }

  private static final class Function extends KeyedSink<Event>
      implements org.apache.flink.streaming.api.functions.sink.SinkFunction<Event> {
    private static final long serialVersionUID = 1L;

    private final Recorder<Event> recorder;
    private final HashMap<TableId, Schema> schemas = new HashMap<>();

    Function(String keyed, String into) {
      super(keyed);
      this.recorder = new Recorder<>(into, event -> event);
    }

    @Override
    public void invoke(Event event, Context context) throws Exception {
      if (event instanceof SchemaChangeEvent change) {
        schemas.compute(
            change.tableId(),
            (table, schema) -> SchemaUtils.applySchemaChangeEvent(schema, change));
      } else if (event instanceof DataChangeEvent change
          && change.tableId().getTableName().startsWith("moving")) {
        recorder.filter(new Written(schemas.get(change.tableId()), change));
      } else {
        filter(event);
      }
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      super.initializeState(context);
      recorder.setRuntimeContext(getRuntimeContext());
      recorder.initializeState(context);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      super.snapshotState(context);
      recorder.snapshotState(context);
    }
  }
}
