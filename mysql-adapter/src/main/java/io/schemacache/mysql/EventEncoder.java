package io.schemacache.mysql;

import io.debezium.data.Envelope;
import io.schemacache.SchemaInferenceCache;
import io.schemacache.internal.RowDifference;
import io.schemacache.internal.RowEncoder;
import io.schemacache.internal.RowPlan;
import io.schemacache.internal.RowPlanner;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SourceRecordEventDeserializer;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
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
  private final SchemaDataTypeInference inference;
  private final boolean updatesHaveBefore;
  private final SchemaInferenceCache<RowPlan> plans;
  private final RowPlanner planner;
  private final RowEncoder rows;
  private final HandOvers handOvers;

  // The current record's images. Its two images nearly always share a schema, and so a look-up.
  private final Image after = new Image(Envelope.FieldName.AFTER);
  private final Image before = new Image(Envelope.FieldName.BEFORE);

  EventEncoder(
      DebeziumEventDeserializationSchema delegate,
      SchemaInferenceCache<RowPlan> plans,
      RowPlanner planner,
      RowEncoder rows,
      HandOvers handOvers) {
    this.delegate = delegate;
    this.inference = DelegateAccess.inference(delegate);
    this.updatesHaveBefore = DelegateAccess.changelogMode(delegate) == DebeziumChangelogMode.ALL;
    this.plans = plans;
    this.planner = planner;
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
      Envelope.Operation operation = Envelope.operationFor(record);
      table = DelegateAccess.tableId(delegate, record);
      return encode(record, operation, table, withMetadata);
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
    after.plan = null;
    before.plan = null;
  }

  /** Names a column in which the delegate's event differs from the one just encoded. */
  Optional<String> differingColumn(DataChangeEvent expected, DataChangeEvent actual) {
    Optional<String> column = after.differingColumn(expected.after(), actual.after());
    return column.isPresent() ? column : before.differingColumn(expected.before(), actual.before());
  }

  private @Nullable DataChangeEvent encode(
      SourceRecord record,
      Envelope.@Nullable Operation operation,
      TableId table,
      boolean withMetadata)
      throws Exception {
    boolean update = operation == Envelope.Operation.UPDATE;
    boolean delete = operation == Envelope.Operation.DELETE;
    if (!update
        && !delete
        && operation != Envelope.Operation.CREATE
        && operation != Envelope.Operation.READ) {
      handOvers.countAndLog(HandOverReason.UNUSUAL_RECORD, table, "no insert, update or delete");
      return null;
    }
    // The order is stock's, in case a converter has state.
    RecordData newRow = null;
    if (!delete) {
      newRow = encodeImage(record, table, after);
      if (newRow == null) {
        return null;
      }
    }
    RecordData oldRow = null;
    if (delete || (update && updatesHaveBefore)) {
      oldRow = encodeImage(record, table, before);
      if (oldRow == null) {
        return null;
      }
    }
    Map<String, String> metadata =
        withMetadata ? DelegateAccess.metadata(delegate, record) : Collections.emptyMap();
    if (update) {
      return DataChangeEvent.updateEvent(table, oldRow, newRow, metadata);
    }
    return delete
        ? DataChangeEvent.deleteEvent(table, oldRow, metadata)
        : DataChangeEvent.insertEvent(table, newRow, metadata);
  }

  private @Nullable RecordData encodeImage(SourceRecord record, TableId table, Image image)
      throws Exception {
    Schema schema = SourceRecordEventDeserializer.fieldSchema(record.valueSchema(), image.field);
    Struct row = SourceRecordEventDeserializer.fieldStruct((Struct) record.value(), image.field);
    if (row == null || row.getClass() != Struct.class || row.schema() != schema) {
      handOvers.countAndLog(
          HandOverReason.UNUSUAL_RECORD,
          table,
          "an image is missing, or is not of the envelope's schema");
      return null;
    }
    RowPlan plan = after.plan;
    if (plan == null
        || SourceRecordEventDeserializer.fieldSchema(record.valueSchema(), after.field) != schema) {
      plan = plans.get(table, schema, key -> planner.plan(key, inference.infer(row, key)));
    }
    image.plan = plan;
    if (plan.obstacle() != null) {
      handOvers.countAndLog(
          plan.obstacle() == RowPlan.Obstacle.FAILED_SELF_CHECK
              ? HandOverReason.SELF_CHECK_FAILED
              : HandOverReason.UNSUPPORTED_COLUMN,
          table,
          plan.detail());
      return null;
    }
    RecordData encoded = rows.encode(plan, row);
    if (encoded == null) {
      handOvers.countAndLog(HandOverReason.UNUSUAL_VALUE, table, "in one of its rows");
    }
    return encoded;
  }

  /** One of an envelope's two rows, and the plan that served it in the current record. */
  private static final class Image {
    final String field;
    @Nullable RowPlan plan;

    Image(String field) {
      this.field = field;
    }

    Optional<String> differingColumn(@Nullable RecordData expected, @Nullable RecordData actual) {
      return plan != null
              && expected instanceof BinaryRecordData
              && actual instanceof BinaryRecordData
          ? RowDifference.column(plan, (BinaryRecordData) expected, (BinaryRecordData) actual)
          : Optional.empty();
    }
  }
}
