package io.schemacache.mysql;

import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;

/** Recognises type inference that looks at values only where the stock class does. */
final class KnownInference {
  private static final String MYSQL =
      "org.apache.flink.cdc.connectors.mysql.source.MySqlSchemaDataTypeInference";

  private KnownInference() {}

  static boolean isKnown(SchemaDataTypeInference inference) {
    if (inference instanceof CachingTypeInference) {
      return ((CachingTypeInference) inference).isCaching();
    }
    return inference instanceof DebeziumSchemaDataTypeInference
        && Overrides.of(inference.getClass(), DebeziumSchemaDataTypeInference.class).stream()
            .allMatch(method -> method.getDeclaringClass().getName().equals(MYSQL));
  }

  /** Says why an unknown inference is left alone, and how to change that. */
  static String explainUnknown(SchemaDataTypeInference inference) {
    return "the type inference "
        + inference.getClass().getName()
        + " may depend on values, so it is left uncached. If its overrides read schemas alone,"
        + " declare that with inferenceIgnoresValues(true) on the builder";
  }
}
