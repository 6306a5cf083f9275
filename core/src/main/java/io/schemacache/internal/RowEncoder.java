package io.schemacache.internal;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Connect {@link Struct} straight into a {@link BinaryRecordData}, by a {@link RowPlan}.
 *
 * <p>For one thread at a time. Per record, call {@link #encode} for each image, then {@link
 * #commit} if the rows will be emitted, and always {@link #release}. Not final, so that tests can
 * put a fault in.
 */
public class RowEncoder {
  private final RowBuffer out = new RowBuffer();
  private final BufferReads reads = new BufferReads();
  private final ConvertedValueWriter converted = new ConvertedValueWriter();
  private final UtcTimestampParser timestamps = new UtcTimestampParser();
  private final boolean fractionsBefore1970;

  /** Set by a column whose value only the delegate can be trusted with. */
  private boolean refused;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from removing the prefetch.
  private int prefetched;

  /**
   * Creates an encoder.
   *
   * @param fractionsBefore1970 whether stock accepts a negative timestamp with a sub-millisecond
   *     part
   */
  public RowEncoder(boolean fractionsBefore1970) {
    this.fractionsBefore1970 = fractionsBefore1970;
  }

  /**
   * Returns the row that stock would make, or null if a value leaves that in doubt. The struct is
   * unchanged either way.
   *
   * @param plan a plan with no obstacle, made for the struct's schema or an equal one
   * @throws Exception if a converter fails or a value has the wrong class; not as stock would
   */
  public @Nullable BinaryRecordData encode(RowPlan plan, Struct row) throws Exception {
    Object[] values = plan.valuesOf(row);
    refused = false;
    prefetch(values);
    out.start(plan.columns.length);
    writeColumns(plan.columns, values, row.schema());
    return refused ? null : out.finish();
  }

  /** Consumes the record's byte buffers, as stock does. */
  public void commit() {
    reads.commit();
  }

  /** Forgets the record, and frees the scratch space that a large one took. */
  public void release() {
    reads.clear();
    out.trim();
    converted.trim();
  }

  /**
   * Touches the values in a loop so short that their cache misses overlap. A record arrives cold,
   * from another thread, and the main loop's unpredictable branches would wait for one value at a
   * time.
   */
  private void prefetch(Object[] values) {
    int strings = 0;
    for (Object value : values) {
      strings += value instanceof String ? 1 : 0;
    }
    prefetched = strings;
  }

  /**
   * The switch is too large for the JIT to inline, so it stays in the loop to save a call per
   * value.
   */
  private void writeColumns(Column[] columns, Object[] values, Schema schema) throws Exception {
    for (int i = 0; i < columns.length; i++) {
      Column column = columns[i];
      Object value = values[i];
      if (value == null) {
        out.setSlot(i, column.failsOnNull ? refuse() : out.markNull(i));
        continue;
      }
      long slot;
      switch (column.kind) {
        case BOOLEAN:
          slot = (Boolean) value ? 1 : 0;
          break;
        case BYTE:
          slot = Byte.toUnsignedLong((Byte) value);
          break;
        case SHORT:
          slot = Short.toUnsignedLong((Short) value);
          break;
        case INT:
        case DATE:
        case TIME_MILLIS:
          slot = Integer.toUnsignedLong((Integer) value);
          break;
        case LONG:
          slot = (Long) value;
          break;
        case FLOAT:
          slot = Integer.toUnsignedLong(Float.floatToRawIntBits((Float) value));
          break;
        case DOUBLE:
          slot = Double.doubleToRawLongBits((Double) value);
          break;
        case TIME_MICROS:
          slot = Integer.toUnsignedLong((int) ((Long) value / 1_000));
          break;
        case TIME_NANOS:
          slot = Integer.toUnsignedLong((int) ((Long) value / 1_000_000));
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
          slot = zonedTimestamp((String) value);
          break;
        case COMPACT_DECIMAL:
        case WIDE_DECIMAL:
          slot = decimal((DecimalType) column.type, i, (BigDecimal) value);
          break;
        case DECIMAL_AS_STRING:
          slot = out.appendString(value.toString());
          break;
        case STRING:
          slot = out.appendString((String) value);
          break;
        case BINARY:
          slot = binary(value);
          break;
        case CONVERTED:
          slot = convert(column, i, value, schema.fields().get(column.source).schema());
          break;
        default:
          throw new AssertionError(column.kind);
      }
      out.setSlot(i, slot);
    }
  }

  private long timestamp(long units, long unitsPerMillisecond, int nanosPerUnit) {
    long millis = Math.floorDiv(units, unitsPerMillisecond);
    int rest = (int) (units - millis * unitsPerMillisecond);
    if (units < 0 && rest != 0 && !fractionsBefore1970) {
      return refuse();
    }
    return out.appendTimestamp(millis, rest * nanosPerUnit);
  }

  private long zonedTimestamp(String text) {
    if (!timestamps.parse(text)) {
      return refuse();
    }
    int nanos = timestamps.nanoOfSecond();
    return out.appendTimestamp(
        timestamps.epochSecond() * 1000 + nanos / 1_000_000, nanos % 1_000_000);
  }

  private long decimal(DecimalType type, int index, BigDecimal value) {
    if (value.getClass() != BigDecimal.class) {
      return refuse(); // Stock goes through toString, which a subclass may override.
    }
    BigDecimal rounded = value.setScale(type.getScale(), RoundingMode.HALF_UP);
    int digits = rounded.precision();
    if (digits > type.getPrecision()) {
      return out.markNull(index);
    }
    if (!DecimalData.isCompact(digits)) {
      return out.appendWideDecimal(rounded.unscaledValue());
    }
    // Unlike unscaledValue(), this makes no BigInteger.
    long unscaled = rounded.scaleByPowerOfTen(type.getScale()).longValue();
    return DecimalData.isCompact(type.getPrecision()) ? unscaled : out.appendWideDecimal(unscaled);
  }

  private long binary(Object value) {
    if (value instanceof byte[]) {
      return out.appendBytes((byte[]) value);
    }
    ByteBuffer buffer = (ByteBuffer) value;
    return reads.add(buffer, buffer.limit()) ? out.appendBytes(buffer) : refuse();
  }

  private long convert(Column column, int index, Object value, Schema schema) throws Exception {
    if (refused || !isSafeToConvert(schema, value)) {
      return refuse();
    }
    DeserializationRuntimeConverter converter = requireNonNull(column.converter);
    Object result;
    if (value instanceof ByteBuffer) {
      ByteBuffer buffer = (ByteBuffer) value;
      ByteBuffer view = buffer.duplicate().order(buffer.order());
      result = converter.convert(view, schema);
      if (!reads.add(buffer, view.position())) {
        return refuse();
      }
    } else {
      result = converter.convert(value, schema);
    }
    return result == null ? out.markNull(index) : converted.append(out, result, column.type);
  }

  /** Stock's inference must be sure to pass, and no buffer may be out of reach of a duplicate. */
  private boolean isSafeToConvert(Schema schema, Object value) {
    if (value instanceof Struct) {
      Struct struct = (Struct) value;
      for (Field field : struct.schema().fields()) {
        if (struct.get(field) instanceof ByteBuffer) {
          return false;
        }
      }
    }
    return !ValueDependence.isZonedTimestamp(schema) || timestamps.parse((String) value);
  }

  private long refuse() {
    refused = true;
    return 0;
  }
}
