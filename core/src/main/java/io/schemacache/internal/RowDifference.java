package io.schemacache.internal;

import java.util.Optional;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinarySegmentUtils;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;

/** Finds the column in which two binary rows differ. */
public final class RowDifference {
  private RowDifference() {}

  /** Names a column in which two unequal rows of one plan differ, if there is one. */
  public static Optional<String> column(
      RowPlan plan, BinaryRecordData expected, BinaryRecordData actual) {
    if (expected.getArity() != plan.columns.length || actual.getArity() != plan.columns.length) {
      return Optional.empty();
    }
    for (int i = 0; i < plan.columns.length; i++) {
      if (expected.isNullAt(i) != actual.isNullAt(i)
          || expected.getLong(i) != actual.getLong(i)
          || !sameVariablePart(plan.columns[i].type, expected.getLong(i), expected, actual)) {
        return Optional.of(plan.columns[i].name);
      }
    }
    return Optional.empty();
  }

  private static boolean sameVariablePart(
      DataType type, long slot, BinaryRecordData expected, BinaryRecordData actual) {
    int size = slot == 0 ? 0 : variableSize(type, slot);
    int offset = (int) (slot >>> 32);
    if (size == 0) {
      return true;
    }
    return offset >= 0
        && (long) offset + size <= Math.min(expected.getSizeInBytes(), actual.getSizeInBytes())
        && BinarySegmentUtils.equals(
            expected.getSegments(),
            expected.getOffset() + offset,
            actual.getSegments(),
            actual.getOffset() + offset,
            size);
  }

  private static int variableSize(DataType type, long slot) {
    switch (type.getTypeRoot()) {
      case CHAR:
      case VARCHAR:
      case BINARY:
      case VARBINARY:
        return slot < 0 ? 0 : ((int) slot + 7) & ~7;
      case DECIMAL:
        return DecimalData.isCompact(((DecimalType) type).getPrecision()) ? 0 : 16;
      case TIMESTAMP_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return 8;
      default:
        return 0;
    }
  }
}
