package io.schemacache.trial;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A place in MySQL's binlog. */
final class BinlogPosition implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Reads {@code binlog.000042:1234}, or a file's name alone for its start. */
  static final class Converter implements ITypeConverter<BinlogPosition> {
    private static final Pattern FORM = Pattern.compile("([\\w.-]+\\.\\d+)(?::(\\d{1,18}))?");
    private static final long FIRST_EVENT = 4;

    @Override
    public BinlogPosition convert(String text) {
      Matcher parts = FORM.matcher(text);
      if (!parts.matches()) {
        throw new TypeConversionException("'" + text + "' is not like binlog.000042:1234");
      }
      return new BinlogPosition(
          parts.group(1),
          Math.max(FIRST_EVENT, parts.group(2) == null ? 0 : Long.parseLong(parts.group(2))));
    }
  }

  final String file;
  final long position;

  BinlogPosition(String file, long position) {
    this.file = file;
    this.position = position;
  }

  /** Returns where a MySQL reader's split stands. The trial links to no connector. */
  static BinlogPosition of(Object split) throws ReflectiveOperationException {
    Object offset = call(split, "getStartingOffset");
    return new BinlogPosition(
        (String) call(offset, "getFilename"), (Long) call(offset, "getPosition"));
  }

  private static Object call(Object target, String getter) throws ReflectiveOperationException {
    return target.getClass().getMethod(getter).invoke(target);
  }

  /** A file's number can outgrow its six digits. */
  boolean isAtOrAfter(BinlogPosition other) {
    if (file.length() != other.file.length()) {
      return file.length() > other.file.length();
    }
    return file.equals(other.file) ? position >= other.position : file.compareTo(other.file) > 0;
  }

  @Override
  public String toString() {
    return file + ":" + position;
  }
}
