package io.schemacache.internal.declared;

import io.debezium.data.Envelope;
import io.schemacache.internal.output.event.Change;
import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.output.event.ForwardingDeserializer;
import io.schemacache.internal.output.event.Operation;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.delegate.DelegateOverrides;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline connector's deserializer, whose rows follow their tables' declarations. They do so
 * with a fast path or without one. For the task's thread.
 */
@SuppressWarnings("serial") // It is made in the task, and is never serialized.
public final class DeclaredDeserializer extends ForwardingDeserializer {
  public final DeclaredTables tables;
  public final @Nullable FastPath fastPath;
  private final ColumnCorrector corrector;

  public DeclaredDeserializer(
      DebeziumEventDeserializationSchema official,
      @Nullable FastPath fastPath,
      ColumnCorrector corrector,
      DeclarationRules rules,
      Reshapings reshapings,
      TableNotes notes) {
    super(official);
    this.fastPath = fastPath;
    this.corrector = corrector;
    this.tables =
        new DeclaredTables(
            corrector,
            rules,
            reshapings,
            notes,
            schemaDataTypeInference,
            new DelegateOverrides(official));
  }

  @Override
  public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) throws Exception {
    Operation operation = Operation.of(record, changelogMode);
    if (operation.hasRows()) {
      Change change = new Change(delegate, record, operation);
      change.layout = change.isWhole() ? tables.checkedLayoutOf(change) : null;
      return change.event(fastPath == null ? null : fastPath.rowsOf(change));
    }
    if (operation == Operation.OTHER
        && Envelope.operationFor(record) == Envelope.Operation.TRUNCATE) {
      tables.truncated(getTableId(record));
      return Collections.emptyList();
    }
    if (fastPath != null) {
      fastPath.handOverUnusual(record);
    }
    return delegate.deserializeDataChangeRecord(record);
  }

  @Override
  protected List<SchemaChangeEvent> deserializeSchemaChangeRecord(SourceRecord record) {
    List<SchemaChangeEvent> events = DelegateAccess.schemaChanges(delegate, record);
    if (fastPath != null) {
      fastPath.evict(events);
    }
    return corrector.complete(record, events);
  }
}
