package io.schemacache.internal.output.event;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.row.Layout;
import io.schemacache.internal.output.event.row.Rows;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One INSERT, UPDATE or DELETE on its way to an event, and the slow way to its rows. */
public final class Change {
  public final SourceRecord record;
  public final TableId table;

  /**
   * The images in the order in which stock converts them. Null if one is absent, or no struct of
   * the schema that the envelope names.
   */
  public final @Nullable Struct first;

  public final @Nullable Struct second;
  private final DebeziumEventDeserializationSchema delegate;
  private final Operation operation;
  private final Map<String, String> metadata;

  /** Null if the rows follow their own schema. */
  public @Nullable Layout layout;

  /** The first image's type, if that has been inferred for a plan. */
  @Nullable DataType inferred;

  /**
   * Asks for the table id and the metadata, once each and in stock's order. What they throw reaches
   * the caller.
   */
  public Change(
      DebeziumEventDeserializationSchema delegate, SourceRecord record, Operation operation) {
    this.delegate = delegate;
    this.record = record;
    this.operation = operation;
    this.table = DelegateAccess.tableId(delegate, record);
    this.metadata = DelegateAccess.metadata(delegate, record);
    this.first = image(operation.firstImage);
    this.second = operation.hasSecondImage ? image(Envelope.FieldName.BEFORE) : null;
  }

  /** Makes a change of another's second image alone, for its plan. */
  private Change(Change whole) {
    this.delegate = whole.delegate;
    this.record = whole.record;
    this.operation = Operation.DELETE;
    this.table = whole.table;
    this.metadata = whole.metadata;
    this.first = whole.second;
    this.second = null;
  }

  Change ofSecondImage() {
    return new Change(this);
  }

  /** Whether it has a table, and every image that its operation needs. */
  public boolean isWhole() {
    return table != null && first != null && (second != null || !operation.hasSecondImage);
  }

  /** Returns its event, with these rows or else with slowly made ones. */
  public List<DataChangeEvent> event(@Nullable Rows rows) {
    return Collections.singletonList(
        operation.event(table, rows != null ? rows : slowRows(), metadata));
  }

  /** Returns stock's rows, unless they would not follow the layout, or stock fails on them. */
  Rows slowRows() {
    Layout columns = layout;
    if (columns == null) {
      return stocksRows();
    }
    // These come first, since stock consumes the byte buffers even if it fails.
    Rows right = rowsBy(columns::write);
    try {
      return columns.sameAsStock() ? stocksRows() : right;
    } catch (RuntimeException e) {
      return right;
    }
  }

  Rows rowsBy(Function<Struct, RecordData> writer) {
    return new Rows(
        writer.apply(requireNonNull(first)), second == null ? null : writer.apply(second));
  }

  private Rows stocksRows() {
    return new Rows(
        DelegateAccess.row(delegate, record, operation.firstImage),
        operation.hasSecondImage
            ? DelegateAccess.row(delegate, record, Envelope.FieldName.BEFORE)
            : null);
  }

  private @Nullable Struct image(String field) {
    Field place =
        record.valueSchema() == null || record.valueSchema().type() != Schema.Type.STRUCT
            ? null
            : record.valueSchema().field(field);
    Field own = ((Struct) record.value()).schema().field(field);
    Object row = place == null || own == null ? null : valueOf(own);
    return row != null
            && (row.getClass() == Struct.class || row instanceof PrevalidatedStruct)
            && ((Struct) row).schema() == requireNonNull(place).schema()
        ? (Struct) row
        : null;
  }

  /** Stock's code is to throw what a required image that is missing throws. */
  private @Nullable Object valueOf(Field image) {
    try {
      return ((Struct) record.value()).get(image);
    } catch (DataException e) {
      return null;
    }
  }
}
