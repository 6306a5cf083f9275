package io.schemacache.internal.plan;

import org.jspecify.annotations.Nullable;

/** What a stage has decided for one shape of table. */
public abstract class Plan {
  /** Whether a result has been compared with stock's, or none need be. */
  boolean trusted;

  /** Returns why no input of this shape can be planned, if none can. */
  public @Nullable HandOver obstacle() {
    return null;
  }

  /** Estimates the heap that this plan takes, erring high. */
  public abstract long bytes();
}
