package io.schemacache.postgres.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.connection.wal2json.DateTimeFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Reads any date or timestamp as the stream's decoder does, and the plain forms quickly. */
public final class Times {
  private Times() {}

  public static LocalDate date(String text) {
    LocalDate plain =
        text.length() == Cells.DATE_LENGTH ? Cells.date(text.getBytes(UTF_8), 0) : null;
    return plain != null ? plain : DateTimeFormat.get().date(text);
  }

  public static Instant timestamp(String text) {
    if (text.endsWith("infinity")) {
      return text.startsWith("-")
          ? PostgresValueConverter.NEGATIVE_INFINITY_INSTANT
          : PostgresValueConverter.POSITIVE_INFINITY_INSTANT;
    }
    Instant plain = Cells.timestamp(text.getBytes(UTF_8), 0, text.length());
    return plain != null ? plain : DateTimeFormat.get().timestampToInstant(text);
  }

  public static OffsetDateTime zonedTimestamp(String text) {
    if (text.endsWith("infinity")) {
      return text.startsWith("-")
          ? PostgresValueConverter.NEGATIVE_INFINITY_OFFSET_DATE_TIME
          : PostgresValueConverter.POSITIVE_INFINITY_OFFSET_DATE_TIME;
    }
    OffsetDateTime plain = Cells.zonedTimestamp(text.getBytes(UTF_8), 0, text.length());
    return plain != null
        ? plain
        : DateTimeFormat.get()
            .timestampWithTimeZoneToOffsetDateTime(text)
            .withOffsetSameInstant(ZoneOffset.UTC);
  }
}
