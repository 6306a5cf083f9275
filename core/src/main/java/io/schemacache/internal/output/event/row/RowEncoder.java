package io.schemacache.internal.output.event.row;

import static java.util.Objects.requireNonNull;

import io.schemacache.HandOverReason;
import io.schemacache.internal.output.UtcTimestampParser;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.row.ConvertedValueWriter;
import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.row.Slots;
import io.schemacache.internal.runtime.LeaveToStock;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Writes Connect {@link Struct}s straight into {@link BinaryRecordData}s, by their {@link RowPlan}.
 *
 * <p>For one thread at a time. <b>An encoder that has thrown anything else than a hand-over must be
 * dropped:</b> an error can strike between any two writes to its scratch space.
 */
public final class RowEncoder {
  /** Stock parses a decimal's text again, which fails for an extreme exponent. */
  private static final int MAX_SCALE = 1 << 16;

  private static final Object[] NO_VALUES = {};

  private final RowBuffer out = new RowBuffer();
  private final BufferReads reads = new BufferReads();
  private final ConvertedValueWriter converted = new ConvertedValueWriter();
  private final UtcTimestampParser timestamps = new UtcTimestampParser();
  private final SchemaDataTypeInference inference;
  private final Set<Capability> capabilities;

  /** The column of the last doubt. */
  private String doubted = "";

  public RowEncoder(SchemaDataTypeInference inference, Set<Capability> capabilities) {
    this.inference = inference;
    this.capabilities = capabilities;
  }

  /**
   * Returns the rows that stock would make of a record's images. Each plan must be for its image's
   * schema or an equal one.
   *
   * @param consume whether the rows will be emitted, so that the record's byte buffers are to be
   *     left consumed, as by stock. In every other case, the record is as it was.
   * @throws HandOver if that is in doubt; the encoder can then be used again
   * @throws Exception if a converter fails or a value has the wrong class; not as stock would
   */
  @SuppressWarnings("UnusedException")
  public Rows encode(
      RowPlan firstPlan, Struct first, RowPlan secondPlan, @Nullable Struct second, boolean consume)
      throws Exception {
    HandOver obstacle = firstPlan.obstacle() != null ? firstPlan.obstacle() : secondPlan.obstacle();
    if (obstacle != null) {
      throw obstacle;
    }
    boolean emitted = false;
    try {
      BinaryRecordData row = encode(firstPlan, first, NO_VALUES, null);
      Object[] done = firstPlan == secondPlan ? firstPlan.valuesOf(first) : NO_VALUES;
      Rows rows = new Rows(row, second == null ? null : encode(secondPlan, second, done, row));
      emitted = consume;
      return rows;
    } catch (LeaveToStock e) {
      out.forget();
      throw new HandOver(HandOverReason.UNUSUAL_VALUE, "column " + doubted);
    } finally {
      if (!emitted) {
        reads.undo();
      }
      reads.forget();
    }
  }

  /**
   * Encodes one image.
   *
   * @param done the other image's values, if {@code other} holds them under the same plan
   */
  private BinaryRecordData encode(
      RowPlan plan, Struct row, Object[] done, @Nullable BinaryRecordData other) throws Exception {
    for (int column : plan.unsettled) {
      Schema schema = plan.fieldOf(column, row.schema()).schema();
      if (!plan.columns[column].type.equals(inference.infer(null, schema))) {
        doubted = plan.fieldOf(column, row.schema()).name();
        throw new LeaveToStock();
      }
    }
    Object[] values = plan.valuesOf(row);
    out.start(plan.columns.length);
    Column[] columns = plan.columns;
    int i = 0;
    try {
      for (; i < columns.length; i++) {
        Column column = columns[i];
        Object value = values[i];
        if (value == null) {
          if (column.failsOnNull) {
            throw new LeaveToStock();
          }
          out.setSlot(i, out.markNull(i));
          continue;
        }
        // The switch is too large for the JIT to inline, so it stays in the loop to save a call.
        long slot;
        switch (column.kind) {
          case BOOLEAN:
            slot = Slots.ofBoolean((Boolean) value);
            break;
          case BYTE:
            slot = Slots.ofByte((Byte) value);
            break;
          case SHORT:
            slot = Slots.ofShort((Short) value);
            break;
          case INT:
          case DATE:
          case TIME_MILLIS:
            slot = Slots.ofInt((Integer) value);
            break;
          case LONG:
            slot = (Long) value;
            break;
          case FLOAT:
            slot = Slots.ofFloat((Float) value);
            break;
          case DOUBLE:
            slot = Slots.ofDouble((Double) value);
            break;
          case TIME_MICROS:
            slot = Slots.ofInt((int) ((Long) value / 1_000));
            break;
          case TIME_NANOS:
            slot = Slots.ofInt((int) ((Long) value / 1_000_000));
            break;
          case TIMESTAMP_MILLIS:
            slot = out.appendTimestamp((Long) value, 0);
            break;
          case TIMESTAMP_MICROS:
            slot = timestamp((Long) value, 1_000, 1_000);
            break;
          case TIMESTAMP_NANOS:
            slot = timestamp((Long) value, 1_000_000, 1);
            break;
          case ZONED_TIMESTAMP:
            slot =
                repeats(done, i, value)
                    ? repeat(Extent.TIMESTAMP, other, i)
                    : zonedTimestamp((String) value);
            break;
          case COMPACT_DECIMAL:
          case WIDE_DECIMAL:
            slot = decimal((DecimalType) column.type, i, (BigDecimal) value);
            break;
          case DECIMAL_AS_STRING:
            slot = out.appendString(value.toString());
            break;
          case STRING:
            slot =
                repeats(done, i, value)
                    ? repeat(Extent.BYTES, other, i)
                    : out.appendString((String) value);
            break;
          case BINARY:
            slot = binary(value);
            break;
          case CONVERTED:
            slot = convert(column, i, value, plan.fieldOf(i, row.schema()).schema());
            break;
          default:
            throw new AssertionError(column.kind);
        }
        out.setSlot(i, slot);
      }
    } catch (LeaveToStock e) {
      doubted = plan.fieldOf(i, row.schema()).name();
      throw e;
    }
    return out.finishRecord(columns.length);
  }

  /** The struct plans give both images one object for an unchanged value. */
  private static boolean repeats(Object[] done, int column, Object value) {
    return column < done.length && done[column] == value;
  }

  private long repeat(Extent extent, @Nullable BinaryRecordData row, int column) {
    return out.repeat(extent, requireNonNull(row).getSegments()[0].getArray(), row.getLong(column));
  }

  private long timestamp(long units, long unitsPerMillisecond, int nanosPerUnit)
      throws LeaveToStock {
    long millis = Math.floorDiv(units, unitsPerMillisecond);
    int rest = (int) (units - millis * unitsPerMillisecond);
    if (units < 0 && rest != 0 && !capabilities.contains(Capability.Values.FRACTIONS_BEFORE_1970)) {
      throw new LeaveToStock();
    }
    return out.appendTimestamp(millis, rest * nanosPerUnit);
  }

  private long zonedTimestamp(String text) throws LeaveToStock {
    if (!timestamps.parse(text)) {
      throw new LeaveToStock();
    }
    int nanos = timestamps.nanoOfSecond();
    return out.appendTimestamp(
        timestamps.epochSecond() * 1000 + nanos / 1_000_000, nanos % 1_000_000);
  }

  private long decimal(DecimalType type, int index, BigDecimal value) throws LeaveToStock {
    // Stock goes through toString, which a subclass may override.
    if (value.getClass() != BigDecimal.class || Math.abs((long) value.scale()) > MAX_SCALE) {
      throw new LeaveToStock();
    }
    return out.appendDecimal(index, value, type.getPrecision(), type.getScale());
  }

  private long binary(Object value) throws LeaveToStock {
    if (value instanceof byte[]) {
      return out.appendBytes((byte[]) value);
    }
    ByteBuffer buffer = (ByteBuffer) value;
    if (reads.hasConsumed(buffer)) {
      throw new LeaveToStock();
    }
    reads.note(buffer);
    return out.appendBytes(buffer);
  }

  private long convert(Column column, int index, Object value, Schema schema) throws Exception {
    if (ValueDependence.isZonedTimestamp(schema) && !timestamps.parse((String) value)) {
      throw new LeaveToStock(); // Stock's inference might throw.
    }
    if (!(value instanceof String)) {
      reads.note(value);
    }
    try {
      Object result = requireNonNull(column.converter).convert(value, schema);
      return result == null ? out.markNull(index) : converted.append(out, result, column.type);
    } catch (Exception e) {
      if (holdsNull(value)) {
        throw new LeaveToStock(); // Before 3.6, stock throws on a NULL element too.
      }
      throw e;
    }
  }

  private static boolean holdsNull(@Nullable Object value) {
    if (value instanceof Map) {
      return holdsNull(((Map<?, ?>) value).keySet()) || holdsNull(((Map<?, ?>) value).values());
    }
    return value == null
        || (value instanceof Collection
            && ((Collection<?>) value).stream().anyMatch(RowEncoder::holdsNull));
  }
}
