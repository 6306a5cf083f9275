package io.schemacache.testkit;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Arrays;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Shows any value that it misses or gets twice, and fails on some. */
public final class CountingConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
  private int calls;

  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    if (column.name().endsWith("7") && !column.hasDefaultValue()) {
      registration.register(
          SchemaBuilder.int32(),
          value -> {
            if (++calls % 97 == 0) {
              throw new IllegalStateException("secret");
            }
            if (value instanceof byte[] bytes) {
              int hash = Arrays.hashCode(bytes);
              Arrays.fill(bytes, (byte) 0);
              return calls + hash;
            }
            return calls;
          });
    }
  }
}
