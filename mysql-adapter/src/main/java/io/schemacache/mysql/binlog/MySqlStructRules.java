package io.schemacache.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.relational.Column;
import io.debezium.relational.ValueConverter;
import io.schemacache.internal.log.StructKind;
import io.schemacache.internal.log.StructRules;
import io.schemacache.internal.reflect.Fields;
import java.nio.charset.Charset;
import java.sql.Types;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Chooses among {@link MySqlStructKind}s, and decodes text. For one thread at a time. */
public final class MySqlStructRules implements StructRules {
  private final Map<Charset, StructKind> texts = new HashMap<>();

  @Override
  public String converterClass() {
    return "io.debezium.connector.mysql.MySqlValueConverters";
  }

  @Override
  public @Nullable StructKind kindOf(Column column, Schema schema, ValueConverter converter)
      throws ReflectiveOperationException {
    switch (column.jdbcType()) {
      case Types.CHAR:
      case Types.VARCHAR:
      case Types.NCHAR:
      case Types.NVARCHAR:
        // A converter that has captured no character set uses UTF-8.
        return schema.name() == null && schema.type() == Schema.Type.STRING
            ? texts.computeIfAbsent(
                Fields.captured(converter, Charset.class).orElse(UTF_8), MySqlStructRules::text)
            : null;
      default:
        return MySqlStructKind.of(column, schema);
    }
  }

  /** The binlog has a text's bytes, and the driver gives a snapshot the text itself. */
  private static StructKind text(Charset charset) {
    return cell ->
        cell instanceof byte[]
            ? new String((byte[]) cell, charset)
            : cell instanceof String ? cell : null;
  }
}
