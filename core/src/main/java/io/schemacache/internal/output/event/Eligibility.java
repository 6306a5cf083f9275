package io.schemacache.internal.output.event;

import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.delegate.DelegateAccess;
import io.schemacache.internal.output.event.delegate.DelegateOverrides;
import io.schemacache.internal.output.event.delegate.KnownInference;
import io.schemacache.internal.output.event.row.RowKind;
import io.schemacache.internal.output.event.row.SelfCheck;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the fast path may serve a deserializer, as its class and the self-check decide. */
final class Eligibility {
  private static final Logger LOG = LoggerFactory.getLogger(FastPath.class);

  final DelegateOverrides overrides;
  final SelfCheck selfCheck = SelfCheck.run();

  /** Null if it may. */
  final @Nullable HandOverReason objection;

  private final String subject;
  private final String explanation;

  Eligibility(DebeziumEventDeserializationSchema delegate, CacheOptions options) {
    SchemaDataTypeInference inference = DelegateAccess.inference(delegate);
    this.overrides = new DelegateOverrides(delegate);
    this.subject = delegate.getClass().getName();
    if (!overrides.rowLevel().isEmpty()) {
      objection = HandOverReason.ROW_LEVEL_OVERRIDE;
      explanation =
          "it overrides "
              + overrides.rowLevel()
              + ", so it keeps its own code path. To cache its row types, pass"
              + " CachingTypeInference.wrap(inference) to super(...)";
    } else if (!options.inferenceIgnoresValues() && !KnownInference.isKnown(inference)) {
      objection = HandOverReason.UNKNOWN_INFERENCE;
      explanation = KnownInference.explainUnknown(inference);
    } else if (selfCheck.differingKinds().size() == RowKind.values().length) {
      objection = HandOverReason.SELF_CHECK_FAILED;
      explanation =
          "the self-check failed for every kind of column, so the delegate gets all records."
              + " This version of Schema Cache may not support this Flink CDC release";
    } else {
      objection = null;
      explanation = options.toString();
    }
  }

  /** Says in one line whether the fast path is on, followed by {@code remarks}. */
  void announce(String remarks) {
    Throwable cause = selfCheck.cause().orElse(null);
    if (objection != null) {
      LOG.warn(
          "Schema Cache fast path is off for " + subject + ": " + explanation + "." + remarks,
          objection == HandOverReason.SELF_CHECK_FAILED ? cause : null);
      return;
    }
    LOG.info("Schema Cache fast path is on for {} ({}).{}", subject, explanation, remarks);
    if (!selfCheck.differingKinds().isEmpty()) {
      LOG.warn(
          "Schema Cache's self-check found that this Flink CDC release writes "
              + selfCheck.differingKinds()
              + " columns differently. Tables with such a column go to the delegate: same events,"
              + " no speed-up.",
          cause);
    }
  }
}
