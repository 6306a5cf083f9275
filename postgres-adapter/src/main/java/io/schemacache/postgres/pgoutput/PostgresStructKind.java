package io.schemacache.postgres.pgoutput;

import io.schemacache.internal.log.StructKind;
import io.schemacache.internal.log.TimestampText;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The ways to make a struct's value of a cell. Each takes only the cells that it is sure of, and
 * leaves any other to the column's own converter.
 */
enum PostgresStructKind implements StructKind {
  BOOLEAN,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  TEXT,
  DATE,
  TIMESTAMP_MILLIS,
  TIMESTAMP_MICROS,
  ZONED_TIMESTAMP;

  /** Debezium goes through nanoseconds since 1970, which overflow a little beyond this. */
  private static final long MOST_SECONDS = 9_000_000_000L;

  @Override
  public @Nullable Object convert(Object cell) {
    switch (this) {
      case BOOLEAN:
        return cell instanceof Boolean ? cell : null;
      case SHORT:
        return cell instanceof Integer ? (Object) ((Integer) cell).shortValue() : null;
      case INT:
        return cell instanceof Integer ? cell : null;
      case LONG:
        return cell instanceof Long ? cell : null;
      case FLOAT:
        return cell instanceof Float ? cell : null;
      case DOUBLE:
        return cell instanceof Double ? cell : null;
      case TEXT:
        return cell instanceof String ? cell : null;
      case DATE:
        return cell instanceof LocalDate && Math.abs(((LocalDate) cell).getYear()) <= 9999
            ? (Object) (int) ((LocalDate) cell).toEpochDay()
            : null;
      case TIMESTAMP_MILLIS:
        return sinceEpoch(cell, 1_000, 1_000_000);
      case TIMESTAMP_MICROS:
        return sinceEpoch(cell, 1_000_000, 1_000);
      default:
        return cell instanceof OffsetDateTime
            ? TimestampText.of(
                ((OffsetDateTime) cell).toLocalDateTime(), ((OffsetDateTime) cell).getOffset())
            : null;
    }
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano")
  private static @Nullable Long sinceEpoch(Object cell, int unitsPerSecond, int nanosPerUnit) {
    if (!(cell instanceof Instant)
        || Math.abs(((Instant) cell).getEpochSecond()) > MOST_SECONDS
        || ((Instant) cell).getNano() % nanosPerUnit != 0) {
      return null;
    }
    return ((Instant) cell).getEpochSecond() * unitsPerSecond
        + ((Instant) cell).getNano() / nanosPerUnit;
  }
}
