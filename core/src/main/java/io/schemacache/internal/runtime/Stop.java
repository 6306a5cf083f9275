package io.schemacache.internal.runtime;

import java.util.List;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/**
 * Ends a job that would otherwise lose a row or give a wrong one. Flink does not restart it: a
 * restart would meet the same cause, or go on past the missing rows once someone had removed that.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class Stop extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The remedy for a value that cannot be given. The log keeps it, whatever the table becomes. */
  public static final String CHANGE_OR_EXCLUDE =
      " Change the value or the column's type, and start the job anew, with a snapshot. Or leave"
          + " the column out with debezium.column.exclude.list, and go on from the last checkpoint.";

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

  /** Takes the rest of a sentence that starts with the column and its table. */
  public static Stop at(Object table, String column, String explanation) {
    return new Stop("Column " + column + " of table " + table + " " + explanation);
  }
}
