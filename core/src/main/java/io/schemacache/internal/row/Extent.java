package io.schemacache.internal.row;

import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DecimalType;

/** How much of a binary row's variable part belongs to a column's value. */
public enum Extent {
  /** The value lives in its slot. */
  NONE,
  /** The slot says how many bytes. It holds up to seven itself. */
  BYTES,
  WIDE_DECIMAL,
  TIMESTAMP;

  /** Takes a type of Flink CDC's, whose timestamps never fit a slot. */
  public static Extent of(DataType type) {
    switch (type.getTypeRoot()) {
      case BOOLEAN:
      case TINYINT:
      case SMALLINT:
      case INTEGER:
      case BIGINT:
      case FLOAT:
      case DOUBLE:
      case DATE:
      case TIME_WITHOUT_TIME_ZONE:
        return NONE;
      case DECIMAL:
        return DecimalData.isCompact(((DecimalType) type).getPrecision()) ? NONE : WIDE_DECIMAL;
      case TIMESTAMP_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return TIMESTAMP;
      default:
        return BYTES;
    }
  }

  /**
   * Returns the bytes, with their padding, that the slot of a value which is not NULL points to.
   */
  public int size(long slot) {
    if (this == BYTES) {
      return slot < 0 ? 0 : ((int) slot + 7) & ~7;
    }
    return this == NONE ? 0 : this == TIMESTAMP ? 8 : 16;
  }
}
