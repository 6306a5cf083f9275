package io.schemacache.trial;

import java.io.Serializable;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a {@link Reading} saw. It holds no row value. */
final class Result implements Serializable {
  private static final long serialVersionUID = 1L;

  /** One table's events. */
  static final class Table implements Serializable {
    private static final long serialVersionUID = 1L;

    long changes;
    long fast;
    final TreeSet<String> correctedColumns = new TreeSet<>();

    /** Of all of its events in their order, schema changes included. */
    byte[] digest = {};

    /** The changes that stock's code converted, by the name of the reason and then the detail. */
    final TreeMap<String, TreeMap<String, Long>> slow = new TreeMap<>();
  }

  final TreeMap<String, Table> tables = new TreeMap<>();
  long changes;

  /** A hash of the order in which the tables' events came. */
  long order;

  /** The differences that Schema Cache's own comparisons found, and hid by using stock's result. */
  long mismatches;

  /** The rows that the log's plans decoded, those of other tables and beyond the range included. */
  long decoded;

  int seconds;
  byte[] start = {};
  @Nullable Timing timing;

  /** Why the source did not start. */
  @Nullable String refusal;

  /** What Schema Cache said, if it stopped the source on purpose. */
  @Nullable String stop;

  /** Whether the reading came to the position at which the range ends. */
  boolean reachedEnd;

  /** Why it did not get to the range's end. */
  @Nullable String failure;
}
