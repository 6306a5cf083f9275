package io.schemacache.internal.fix;

import io.debezium.data.Envelope;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.schema.FieldNameSelector;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.util.HexConverter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.Locale;
import java.util.Properties;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The column by which a table was cut into chunks. It gives a change's key in a form that the
 * server can compare with the chunks' bounds.
 */
public final class ChunkKey {
  private final String column;
  private final String binaryMode;

  /** Takes the source's {@code debezium.*} options, without that prefix. */
  public ChunkKey(String column, Properties debezium) {
    this.column = column;
    this.binaryMode = debezium.getProperty("binary.handling.mode", "bytes").trim();
  }

  /**
   * Returns null if the change has no such value. A time of day is a text, since it may be a span.
   *
   * @param bound any of the table's bounds, as the driver read it
   */
  @Nullable Object of(SourceRecord change, Object bound) {
    Struct envelope = (Struct) change.value();
    for (Object holder :
        Arrays.asList(
            change.key(),
            envelope.get(Envelope.FieldName.BEFORE),
            envelope.get(Envelope.FieldName.AFTER))) {
      Field field = holder == null ? null : fieldIn(((Struct) holder).schema());
      if (field != null) {
        Object value = ((Struct) holder).get(field);
        return value == null ? null : plain(value, String.valueOf(field.schema().name()), bound);
      }
    }
    return null;
  }

  private @Nullable Field fieldIn(Schema row) {
    Field field = row.field(column);
    return field != null
        ? field
        : row.field(
            FieldNameSelector.defaultSelector(true)
                .fieldNameFor(io.debezium.relational.Column.editor().name(column).create()));
  }

  @SuppressWarnings("JavaUtilDate") // Connect's own types hold one.
  private Object plain(Object value, String type, Object bound) {
    switch (type) {
      case io.debezium.time.Date.SCHEMA_NAME:
        return LocalDate.ofEpochDay((Integer) value);
      case io.debezium.time.Timestamp.SCHEMA_NAME:
        return timestamp(Duration.ofMillis((Long) value));
      case MicroTimestamp.SCHEMA_NAME:
        return timestamp(micros((Long) value));
      case io.debezium.time.Time.SCHEMA_NAME:
        return time(Duration.ofMillis((Integer) value));
      case MicroTime.SCHEMA_NAME:
        return time(micros((Long) value));
      case VariableScaleDecimal.LOGICAL_NAME:
        return VariableScaleDecimal.toLogical((Struct) value).getDecimalValue().get();
      default:
        break;
    }
    if (value instanceof Date) {
      // Connect's types drop the microseconds. A bound's own row must not fall below that bound.
      Duration latest = Duration.ofMillis(((Date) value).getTime()).plusNanos(999_000);
      return type.endsWith(".Time")
          ? time(latest)
          : type.endsWith(".Date") ? timestamp(latest).toLocalDate() : timestamp(latest);
    }
    if (value instanceof ByteBuffer) {
      return Utils.toArray((ByteBuffer) value);
    }
    return value instanceof String ? parse((String) value, bound) : value;
  }

  /** Undoes a {@code *.handling.mode} that has made a text of the key. */
  private Object parse(String text, Object bound) {
    if (bound instanceof byte[]) {
      return binaryMode.equalsIgnoreCase("hex")
          ? HexConverter.convertFromHex(text)
          : binaryMode.equalsIgnoreCase("base64") ? Base64.getDecoder().decode(text) : text;
    }
    return bound instanceof BigDecimal && text.matches("-?[\\d.]+") ? new BigDecimal(text) : text;
  }

  private static Duration micros(long micros) {
    return Duration.ofSeconds(micros / 1_000_000, micros % 1_000_000 * 1_000);
  }

  private static LocalDateTime timestamp(Duration sinceEpoch) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(sinceEpoch), ZoneOffset.UTC);
  }

  private static String time(Duration time) {
    Duration span = time.abs();
    return String.format(
        Locale.ROOT,
        "%s%02d:%02d:%02d.%06d",
        time.isNegative() ? "-" : "",
        span.toHours(),
        span.toMinutes() % 60,
        span.getSeconds() % 60,
        span.getNano() / 1_000);
  }
}
