package io.schemacache.pipeline.json;

import io.schemacache.internal.row.ConvertedValueWriter;
import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.row.Slots;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;

/** Makes rows with the values on which releases and libraries differ. */
final class Samples {
  /** Each type has this many, some of them twice. The first two are ordinary ones. */
  static final int COUNT = 6;

  private static final long[] WHOLE = {1, 100, 0, -1, -128, 127};
  private static final double[] FLOATING = {
    1, 0.1, 1e-5, -1.5e20, Double.NaN, Double.NEGATIVE_INFINITY
  };
  private static final int[] DAYS = {19_000, 0, -1, -719_162, -719_600, 3_000_000};
  private static final int[] MILLIS_OF_DAY = {0, 45_296_000, 45_296_120, 1, 86_399_999, 60_000};
  private static final long[] MILLIS = {
    1_700_000_000_000L, 0, 1_720_000_000_120L, -1, 1_720_000_000_123L, 253_402_214_400_000L
  };
  private static final String[] TEXTS = {
    "a",
    "",
    "\"\\/\b\t\n\f\r",
    "\u0000\u001f\u007f\u0080\u009f\u00a0",
    "\u00e9\u4e2d\u2028\u2029",
    "<'&>\ud83d\ude00"
  };

  private Samples() {}

  /** Returns the row with each type's sample of this number. */
  static RecordData row(List<DataType> types, int number) {
    RowBuffer out = new RowBuffer();
    out.start(types.size());
    for (int i = 0; i < types.size(); i++) {
      out.setSlot(i, append(out, i, types.get(i), number));
    }
    return out.finishRecord(types.size());
  }

  static DataChangeEvent change(
      TableId table, OperationType kind, RecordData before, RecordData after) {
    switch (kind) {
      case DELETE:
        return DataChangeEvent.deleteEvent(table, before);
      case UPDATE:
        return DataChangeEvent.updateEvent(table, before, after);
      case REPLACE:
        return DataChangeEvent.replaceEvent(table, after);
      default:
        return DataChangeEvent.insertEvent(table, after);
    }
  }

  private static long append(RowBuffer out, int column, DataType type, int number) {
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return number % 2;
      case FLOAT:
        return Slots.ofFloat((float) FLOATING[number]);
      case DOUBLE:
        return Slots.ofDouble(FLOATING[number]);
      case DATE:
        return Slots.ofInt(DAYS[number]);
      case TIME_WITHOUT_TIME_ZONE:
        return MILLIS_OF_DAY[number];
      case TIMESTAMP_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return out.appendTimestamp(MILLIS[number], number == 4 ? 456_789 : 0);
      case DECIMAL:
        DecimalType decimal = (DecimalType) type;
        // The largest power of ten, and the smallest value, show how zeros and exponents are
        // written.
        BigInteger unscaled =
            number % 2 == 0
                ? BigInteger.valueOf(WHOLE[number] % 10)
                : BigInteger.TEN.pow((decimal.getPrecision() - 1) / number);
        return out.appendDecimal(
            column,
            new BigDecimal(unscaled, decimal.getScale()),
            decimal.getPrecision(),
            decimal.getScale());
      case ARRAY:
        DataType element = type.getChildren().get(0);
        // An array's writer takes a date and a time as the int that they are.
        DataType stored =
            element.isAnyOf(DataTypeRoot.DATE, DataTypeRoot.TIME_WITHOUT_TIME_ZONE)
                ? DataTypes.INT()
                : element;
        Object value =
            RecordData.createFieldGetter(stored, 0)
                .getFieldOrNull(row(Collections.singletonList(element), number));
        return new ConvertedValueWriter()
            .append(
                out,
                new GenericArrayData(
                    new Object[] {value, number == 2 && element.isNullable() ? null : value}),
                DataTypes.ARRAY(stored));
      default:
        return Extent.of(type) == Extent.NONE ? WHOLE[number] : out.appendString(TEXTS[number]);
    }
  }
}
