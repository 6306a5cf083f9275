package io.schemacache.internal.runtime;

import java.util.List;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/**
 * Ends a job that would otherwise lose rows. Flink does not restart it: a restart would meet the
 * same cause, or go on past the missing rows once someone had removed that.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class Stop extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes sentences with no row values: the cause, what to change, and how to go on. */
  public Stop(String explanation) {
    super("Schema Cache stopped the job. " + explanation);
  }

  /** Throws one with all of these explanations, if there are any. */
  public static void unlessNone(List<String> objections) {
    if (!objections.isEmpty()) {
      throw new Stop(String.join("\n", objections));
    }
  }
}
