package io.schemacache.pipeline.expression;

import org.jspecify.annotations.Nullable;

/** One value that an expression reads, in the Java class that stock's functions take. */
public interface Input {
  @Nullable Object of(Inputs inputs);
}
