package io.schemacache.mysql.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * How to read the cells of one table map. A column is planned at its first value. For the binlog
 * thread.
 */
final class CellPlan {
  /** The bytes that hold 0 to 9 decimal digits. */
  private static final int[] DIGIT_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

  /**
   * Null for a column until stock has confirmed, or is about to check, the way in which it is read.
   */
  final @Nullable CellKind[] kinds;

  final byte[] sizes;
  private final byte[] types;
  private final int[] metas;

  CellPlan(byte[] types, int[] metas) {
    this.types = types;
    this.metas = metas;
    this.kinds = new CellKind[types.length];
    this.sizes = new byte[types.length];
  }

  int meta(int column) {
    return metas[column];
  }

  /** Returns null for a type that the client does not know. */
  @Nullable ColumnType type(int column) {
    return ColumnType.byCode(types[column] & 0xFF);
  }

  /** Returns the bytes of a decimal's whole or fractional part. */
  static int decimalBytes(int digits) {
    return 4 * (digits / 9) + DIGIT_BYTES[digits % 9];
  }

  /**
   * Returns a small number that columns share if the same code reads them, with the same
   * parameters.
   */
  int wayOf(int column) {
    int parameters = kinds[column] == CellKind.BYTES ? sizes[column] : metas[column] & 0xFFFF;
    // The codes of the types run from 0 to 19, and from 245 to 255.
    return (parameters << 5) | (types[column] & 0x1F);
  }

  CellKind plan(int column) {
    int meta = metas[column];
    int fraction = (meta + 1) / 2;
    ColumnType type = type(column);
    switch (type == null ? ColumnType.NULL : type) {
      case TINY:
        set(column, CellKind.INT, 1);
        break;
      case SHORT:
        set(column, CellKind.INT, 2);
        break;
      case INT24:
        set(column, CellKind.INT, 3);
        break;
      case LONG:
        set(column, CellKind.INT, 4);
        break;
      case LONGLONG:
        set(column, CellKind.LONG, 8);
        break;
      case FLOAT:
        set(column, CellKind.FLOAT, 4);
        break;
      case DOUBLE:
        set(column, CellKind.DOUBLE, 8);
        break;
      case NEWDECIMAL:
        planDecimal(column, meta & 0xFF, meta >> 8);
        break;
      case YEAR:
        set(column, CellKind.YEAR, 1);
        break;
      case DATE:
        set(column, CellKind.DATE, 3);
        break;
      case DATETIME_V2:
        set(column, CellKind.DATETIME, 5 + fraction, 8);
        break;
      case TIMESTAMP_V2:
        set(column, CellKind.TIMESTAMP, 4 + fraction, 7);
        break;
      case TIME_V2:
        set(column, CellKind.STOCK, 3 + fraction, 6);
        break;
      case TIME:
        set(column, CellKind.STOCK, 3);
        break;
      case TIMESTAMP:
        set(column, CellKind.STOCK, 4);
        break;
      case DATETIME:
        set(column, CellKind.STOCK, 8);
        break;
      case BIT:
        set(column, CellKind.STOCK_MUTABLE, (meta >> 8) + ((meta & 0xFF) + 7) / 8, 8);
        break;
      case VARCHAR:
      case VAR_STRING:
        set(column, CellKind.BYTES, meta < 256 ? 1 : 2);
        break;
      case BLOB:
      case JSON:
      case GEOMETRY:
        set(column, CellKind.BYTES, meta, 4);
        break;
      case STRING:
        planString(column, meta >> 8, meta & 0xFF);
        break;
      default:
        set(column, CellKind.UNKNOWN, 0);
    }
    return requireNonNull(kinds[column]);
  }

  private void planDecimal(int column, int precision, int scale) {
    int size = scale > precision ? 0 : decimalBytes(precision - scale) + decimalBytes(scale);
    set(column, precision <= 18 ? CellKind.DECIMAL : CellKind.STOCK, size, 32);
  }

  /** CHAR, ENUM and SET share a type. A CHAR of 256 bytes or more clears bits of the real one. */
  private void planString(int column, int realType, int length) {
    if (realType == ColumnType.ENUM.getCode()) {
      set(column, CellKind.ENUM, length, 2);
    } else if (realType == ColumnType.SET.getCode()) {
      set(column, CellKind.SET, length, 8);
    } else if ((realType | 0x30) == ColumnType.STRING.getCode()) {
      set(column, CellKind.BYTES, realType == ColumnType.STRING.getCode() ? 1 : 2);
    } else {
      set(column, CellKind.UNKNOWN, 0);
    }
  }

  /** For a size that comes from the table map, which may be corrupt. */
  private void set(int column, CellKind kind, int size, int largest) {
    boolean valid = size >= 1 && size <= largest;
    set(column, valid ? kind : CellKind.UNKNOWN, valid ? size : 0);
  }

  private void set(int column, CellKind kind, int size) {
    kinds[column] = kind;
    sizes[column] = (byte) size;
  }
}
