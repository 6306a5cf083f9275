package io.schemacache.internal.row;

import java.util.List;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.data.binary.BinarySegmentUtils;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.RowType;
import org.jspecify.annotations.Nullable;

/** Finds the column in which two binary rows differ. */
public final class RowDifference {
  private RowDifference() {}

  /** Names a column in which two unequal rows of one type differ, if there is one. */
  public static Optional<String> column(
      DataType type, @Nullable RecordData theirs, @Nullable RecordData ours) {
    if (!(type instanceof RowType
        && theirs instanceof BinaryRecordData
        && ours instanceof BinaryRecordData)) {
      return Optional.empty();
    }
    List<DataField> columns = ((RowType) type).getFields();
    BinaryRecordData expected = (BinaryRecordData) theirs;
    BinaryRecordData actual = (BinaryRecordData) ours;
    if (expected.getArity() != columns.size() || actual.getArity() != columns.size()) {
      return Optional.empty();
    }
    for (int i = 0; i < columns.size(); i++) {
      if (expected.isNullAt(i) != actual.isNullAt(i)
          || expected.getLong(i) != actual.getLong(i)
          || !sameVariablePart(columns.get(i).getType(), expected.getLong(i), expected, actual)) {
        return Optional.of(columns.get(i).getName());
      }
    }
    return Optional.empty();
  }

  private static boolean sameVariablePart(
      DataType type, long slot, BinaryRecordData expected, BinaryRecordData actual) {
    int size = slot == 0 ? 0 : Extent.of(type).size(slot);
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
}
