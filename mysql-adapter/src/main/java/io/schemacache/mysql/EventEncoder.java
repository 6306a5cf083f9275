package io.schemacache.mysql;

import io.debezium.data.Envelope;
import io.schemacache.internal.RowDifference;
import io.schemacache.internal.RowEncoder;
import io.schemacache.internal.RowPlan;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SourceRecordEventDeserializer;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns a data change record into an event by its table's cached plan, or counts why it cannot.
 *
 * <p>For one thread at a time. The record stays untouched until {@link #commit}.
 */
final class EventEncoder {
  private final DebeziumEventDeserializationSchema delegate;
  private final boolean updatesHaveBefore;
  private final Plans plans;
  private final RowEncoder rows;
  private final HandOvers handOvers;

  EventEncoder(
      DebeziumEventDeserializationSchema delegate,
      Plans plans,
      RowEncoder rows,
      HandOvers handOvers) {
    this.delegate = delegate;
    this.updatesHaveBefore = DelegateAccess.changelogMode(delegate) == DebeziumChangelogMode.ALL;
    this.plans = plans;
    this.rows = rows;
    this.handOvers = handOvers;
  }

  /**
   * Returns the event, or null if the record must go to the delegate.
   *
   * @param withMetadata false for an event that is only compared, to spare the delegate a call
   */
  @Nullable DataChangeEvent encode(SourceRecord record, boolean withMetadata) {
    TableId table = null;
    try {
      table = DelegateAccess.tableId(delegate, record);
      return encode(record, table, withMetadata);
    } catch (Throwable t) {
      // Stock may fail earlier, or otherwise, so even an Error is left for it to throw.
      if (t instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      handOvers.countAndLog(HandOverReason.FAILURE, table, t.getClass().getName());
      return null;
    }
  }

  /** Leaves the record as stock would have. */
  void commit() {
    rows.commit();
  }

  /** Forgets the record. Must follow every {@link #encode}. */
  void release() {
    rows.release();
  }

  /** Names a column in which the delegate's event differs from ours, for the same record. */
  Optional<String> differingColumn(
      SourceRecord record, DataChangeEvent theirs, DataChangeEvent ours) {
    boolean inAfter = !Objects.equals(theirs.after(), ours.after());
    RecordData expected = inAfter ? theirs.after() : theirs.before();
    RecordData actual = inAfter ? ours.after() : ours.before();
    Struct row = image(record, inAfter ? Envelope.FieldName.AFTER : Envelope.FieldName.BEFORE);
    return row != null && expected instanceof BinaryRecordData && actual instanceof BinaryRecordData
        ? RowDifference.column(
            plans.planFor(ours.tableId(), row),
            (BinaryRecordData) expected,
            (BinaryRecordData) actual)
        : Optional.empty();
  }

  private @Nullable DataChangeEvent encode(SourceRecord record, TableId table, boolean withMetadata)
      throws Exception {
    String operation = ((Struct) record.value()).getString(Envelope.FieldName.OPERATION);
    boolean update = Envelope.Operation.UPDATE.code().equals(operation);
    boolean delete = Envelope.Operation.DELETE.code().equals(operation);
    boolean insert =
        Envelope.Operation.CREATE.code().equals(operation)
            || Envelope.Operation.READ.code().equals(operation);
    boolean both = update && updatesHaveBefore;
    // The after image goes first, as in stock, in case a converter has state.
    Struct first =
        update || delete || insert
            ? image(record, delete ? Envelope.FieldName.BEFORE : Envelope.FieldName.AFTER)
            : null;
    Struct second = both ? image(record, Envelope.FieldName.BEFORE) : null;
    if (first == null || (both && second == null)) {
      handOvers.countAndLog(
          HandOverReason.UNUSUAL_RECORD, table, "its operation or one of its images");
      return null;
    }
    RowPlan plan = plans.planFor(table, first);
    BinaryRecordData row = encodeRow(table, plan, first);
    if (row == null) {
      return null;
    }
    BinaryRecordData oldRow = null;
    if (second != null) {
      oldRow =
          encodeRow(
              table,
              second.schema() == first.schema() ? plan : plans.planFor(table, second),
              second);
      if (oldRow == null) {
        return null;
      }
    }
    Map<String, String> metadata =
        withMetadata ? DelegateAccess.metadata(delegate, record) : Collections.emptyMap();
    if (update) {
      return DataChangeEvent.updateEvent(table, oldRow, row, metadata);
    }
    return delete
        ? DataChangeEvent.deleteEvent(table, row, metadata)
        : DataChangeEvent.insertEvent(table, row, metadata);
  }

  private @Nullable BinaryRecordData encodeRow(TableId table, RowPlan plan, Struct row)
      throws Exception {
    if (plan.obstacle() != null) {
      handOvers.countAndLog(
          plan.obstacle() == RowPlan.Obstacle.FAILED_SELF_CHECK
              ? HandOverReason.SELF_CHECK_FAILED
              : HandOverReason.UNSUPPORTED_COLUMN,
          table,
          plan.detail());
      return null;
    }
    BinaryRecordData encoded = rows.encode(plan, row);
    if (encoded == null) {
      handOvers.countAndLog(HandOverReason.UNUSUAL_VALUE, table, "in one of its rows");
    }
    return encoded;
  }

  /**
   * Returns null unless the image is there, and is a plain struct of the schema that the envelope
   * names.
   */
  private static @Nullable Struct image(SourceRecord record, String field) {
    Struct row = SourceRecordEventDeserializer.fieldStruct((Struct) record.value(), field);
    return row != null
            && row.getClass() == Struct.class
            && row.schema()
                == SourceRecordEventDeserializer.fieldSchema(record.valueSchema(), field)
        ? row
        : null;
  }
}
