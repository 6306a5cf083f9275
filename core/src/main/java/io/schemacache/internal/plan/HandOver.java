package io.schemacache.internal.plan;

import io.schemacache.HandOverReason;
import org.jspecify.annotations.Nullable;

/**
 * Why stock's code must take an input. A plan throws it, or has it as its obstacle. It never
 * reaches the connector.
 */
public final class HandOver extends Exception {
  private static final long serialVersionUID = 1L;

  public final HandOverReason reason;

  /** For the log, so it holds no row values. */
  public final String detail;

  public HandOver(HandOverReason reason, String detail) {
    this(reason, detail, null);
  }

  HandOver(Throwable failure) {
    this(HandOverReason.FAILURE, failure.getClass().getName(), failure);
  }

  private HandOver(HandOverReason reason, String detail, @Nullable Throwable failure) {
    super(null, failure, false, false);
    this.reason = reason;
    this.detail = detail;
  }

  /** Gives the reason, the detail and the remedy. */
  @Override
  public String getMessage() {
    return reason + " (" + detail + "). " + reason.remedy();
  }
}
