package io.schemacache.internal.runtime;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/**
 * Ends a job that would otherwise lose a row or give a wrong one. Flink does not restart it: a
 * restart would meet the same cause, or go on past the missing rows once someone had removed that.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class Stop extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * The remedy for what the log has lost of a table. The source then adds how its kind of job does
   * that.
   */
  public static final String READ_AGAIN = "read the table again";

  /** The remedy for a value that cannot be given. The log keeps it, whatever the table becomes. */
  public static final String CHANGE_OR_EXCLUDE =
      " Leave the column out with debezium.column.exclude.list, and go on from the last checkpoint."
          + " Or change the value or the column's type, and "
          + READ_AGAIN
          + ".";

  public final String explanation;
  private final String[] tables;

  /** Takes sentences with no row values: the cause, what to change, and how to go on. */
  public Stop(String explanation) {
    this(Collections.emptyList(), explanation);
  }

  /** The same, with the tables that {@link #READ_AGAIN} means. */
  public Stop(Collection<?> tables, String explanation) {
    super("Schema Cache stopped the job. " + explanation);
    this.explanation = explanation;
    this.tables =
        explanation.contains(READ_AGAIN)
            ? tables.stream().map(Object::toString).distinct().toArray(String[]::new)
            : new String[0];
  }

  public static Stop of(Object table, String explanation) {
    return new Stop(Collections.singleton(table), explanation);
  }

  /** Takes the rest of a sentence that starts with the column and its table. */
  public static Stop at(Object table, String column, String explanation) {
    return of(table, "Column " + column + " of table " + table + " " + explanation);
  }

  /** Throws one that says all that these do, if there are any. */
  public static void unlessNone(List<Stop> objections) {
    if (!objections.isEmpty()) {
      throw new Stop(
          objections.stream()
              .flatMap(each -> each.tablesToRead().stream())
              .collect(Collectors.toList()),
          objections.stream().map(each -> each.explanation).collect(Collectors.joining("\n")));
    }
  }

  public List<String> tablesToRead() {
    return Arrays.asList(tables);
  }
}
