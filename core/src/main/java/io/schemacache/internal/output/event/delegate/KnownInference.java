package io.schemacache.internal.output.event.delegate;

import io.schemacache.internal.runtime.Connector;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;

/** Recognises type inference that looks at values only where the stock class does. */
public final class KnownInference {
  /** An inference of ours in front of another, which it has judged already. */
  public abstract static class Cached implements SchemaDataTypeInference {
    /** Whether the inference behind this one is known, or declared, to ignore values. */
    protected abstract boolean isCaching();

    /** Gives up the memory that row plans need. */
    protected abstract void makeRoomForRowPlans();
  }

  private KnownInference() {}

  public static boolean isKnown(SchemaDataTypeInference inference) {
    if (inference instanceof Cached) {
      return ((Cached) inference).isCaching();
    }
    return inference instanceof DebeziumSchemaDataTypeInference
        && Overrides.of(inference.getClass(), DebeziumSchemaDataTypeInference.class).stream()
            .allMatch(Connector::vouchesFor);
  }

  /** Has an inference of ours keep to the share of the budget that row plans leave. */
  public static void shareBudget(SchemaDataTypeInference inference) {
    if (inference instanceof Cached) {
      ((Cached) inference).makeRoomForRowPlans();
    }
  }

  /** Says why an unknown inference is left alone, and how to change that. */
  public static String explainUnknown(SchemaDataTypeInference inference) {
    return "the type inference "
        + inference.getClass().getName()
        + " may depend on values, so it is left uncached. If its overrides read schemas alone,"
        + " declare that with inferenceIgnoresValues(true) on the builder, or with wrapIgnoringValues";
  }
}
