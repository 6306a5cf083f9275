package io.schemacache.pipeline.stage;

import io.schemacache.internal.fix.Fix;

/** The fixes of what follows the source. */
public enum PipelineFix implements Fix {
  EXPRESSIONS,
  FILTERED_UPDATE,
  TRANSFORMED_KEY,
  COERCION,
  RENAMED_KEY,
  BINARY_KEY,
  SINK_TIMES,
  SINK_NULLS
}
