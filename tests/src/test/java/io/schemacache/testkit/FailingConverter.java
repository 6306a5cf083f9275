package io.schemacache.testkit;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Throws an {@link Error} on the reader's thread where a cell holds 666. */
public final class FailingConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
  public static final Map<String, String> OPTIONS =
      Map.of("converters", "failing", "failing.type", FailingConverter.class.getName());

  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    if (column.name().equals("v")) {
      registration.register(
          SchemaBuilder.int32().optional(),
          value -> {
            if (Integer.valueOf(666).equals(value)) {
              throw new OutOfMemoryError("A failure that the test asked for");
            }
            return value;
          });
    }
  }
}
