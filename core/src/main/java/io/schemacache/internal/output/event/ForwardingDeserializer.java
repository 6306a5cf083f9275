package io.schemacache.internal.output.event;

import io.schemacache.internal.output.event.delegate.DelegateAccess;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * A deserializer that leaves all but the conversion of records to its delegate, and shares that
 * one's state.
 */
public abstract class ForwardingDeserializer extends DebeziumEventDeserializationSchema {
  private static final long serialVersionUID = 1L;

  protected final DebeziumEventDeserializationSchema delegate;

  protected ForwardingDeserializer(DebeziumEventDeserializationSchema delegate) {
    super(DelegateAccess.inference(delegate), DelegateAccess.changelogMode(delegate));
    this.delegate = delegate;
  }

  /** Returns the deserializer behind one of ours, or any other as it is. */
  public static DebeziumEventDeserializationSchema behind(
      DebeziumEventDeserializationSchema given) {
    return given instanceof ForwardingDeserializer
        ? ((ForwardingDeserializer) given).delegate
        : given;
  }

  @Override
  protected boolean isDataChangeRecord(SourceRecord record) {
    return DelegateAccess.isDataChange(delegate, record);
  }

  @Override
  protected boolean isSchemaChangeRecord(SourceRecord record) {
    return DelegateAccess.isSchemaChange(delegate, record);
  }

  @Override
  protected TableId getTableId(SourceRecord record) {
    return DelegateAccess.tableId(delegate, record);
  }

  @Override
  protected Map<String, String> getMetadata(SourceRecord record) {
    return DelegateAccess.metadata(delegate, record);
  }

  @Override
  public TypeInformation<Event> getProducedType() {
    return delegate.getProducedType();
  }

  /** Returns the delegate's own map. Exists from Flink CDC 3.5, whose record emitters call it. */
  @Override
  public Map<io.debezium.relational.TableId, CreateTableEvent> getCreateTableEventCache() {
    return delegate.getCreateTableEventCache();
  }

  /** Forwards to the delegate. Exists from Flink CDC 3.5, whose record emitters call it. */
  @Override
  public void applyChangeEvent(ChangeEvent changeEvent) {
    delegate.applyChangeEvent(changeEvent);
  }
}
