package io.schemacache.testkit;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * A planted difference: a column named {@code planted} gives 1 for the value 7 when our code asks,
 * and otherwise 0.
 */
public final class TwoFacedConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
  /** For a JVM that cannot load this class. */
  public static final String NAME = "io.schemacache.testkit.TwoFacedConverter";

  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    if (column.name().equals("planted")) {
      registration.register(
          SchemaBuilder.int32().optional(),
          value ->
              (Integer.valueOf(7).equals(value)
                      && StackWalker.getInstance()
                          .walk(
                              frames ->
                                  frames.anyMatch(
                                      frame -> frame.getClassName().contains(".StructPlans"))))
                  ? 1
                  : 0);
    }
  }
}
