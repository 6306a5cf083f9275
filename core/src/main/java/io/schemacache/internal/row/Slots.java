package io.schemacache.internal.row;

/** The slots of the values that need no more room than that. {@link RowBuffer} draws the layout. */
public final class Slots {
  private Slots() {}

  public static long ofBoolean(boolean value) {
    return value ? 1 : 0;
  }

  public static long ofByte(byte value) {
    return Byte.toUnsignedLong(value);
  }

  public static long ofShort(short value) {
    return Short.toUnsignedLong(value);
  }

  /** A date and a time are an int too. */
  public static long ofInt(int value) {
    return Integer.toUnsignedLong(value);
  }

  public static int toInt(long slot) {
    return (int) slot;
  }

  public static long ofFloat(float value) {
    return ofInt(Float.floatToRawIntBits(value));
  }

  public static long ofDouble(double value) {
    return Double.doubleToRawLongBits(value);
  }

  /** Whether {@link #ofBoxed} takes a value. */
  public static boolean isBoxed(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Double
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Float;
  }

  public static long ofBoxed(Object value) {
    if (value instanceof Integer) {
      return ofInt((Integer) value);
    } else if (value instanceof Long) {
      return (Long) value;
    } else if (value instanceof Boolean) {
      return ofBoolean((Boolean) value);
    } else if (value instanceof Double) {
      return ofDouble((Double) value);
    } else if (value instanceof Short) {
      return ofShort((Short) value);
    }
    return value instanceof Byte ? ofByte((Byte) value) : ofFloat((Float) value);
  }
}
