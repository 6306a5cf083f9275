package io.schemacache.trial;

import io.schemacache.internal.runtime.Connector;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the range. The first follows the log with the stock source, and finds where the
 * range starts and how many changes it has. The others start from its state, as a restored job
 * would, and read as many, or up to the same end: a fix can add changes.
 */
final class Reading implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The stock type. */
  final String type;

  final boolean cached;
  final TreeMap<String, String> options;
  final long changes;

  /**
   * For the first reading, the longest that it lasts. For the others, the longest wait for a
   * change.
   */
  final int seconds;

  final @Nullable BinlogPosition end;

  /** The serialized split at the range's start; null for the first reading. */
  final byte @Nullable [] start;

  private Reading(
      String type,
      boolean cached,
      Map<String, String> options,
      long changes,
      int seconds,
      @Nullable BinlogPosition end,
      byte @Nullable [] start) {
    this.type = type;
    this.cached = cached;
    this.options = new TreeMap<>(options);
    this.changes = changes;
    this.seconds = seconds;
    this.end = end;
    this.start = start;
  }

  static Reading first(
      String type,
      Map<String, String> options,
      int seconds,
      long changes,
      @Nullable BinlogPosition end) {
    return new Reading(type, false, options, changes, seconds, end, null);
  }

  /** Returns this first reading with Schema Cache, for a range on which the stock source fails. */
  Reading withCache() {
    return new Reading(type, true, options, changes, seconds, end, null);
  }

  /** Returns this reading of Schema Cache's with the fixes alone: stock's code makes every row. */
  Reading withoutSpeedUps() {
    Map<String, String> plain = new TreeMap<>(options);
    Connector.named(type)
        .parts()
        .forEach(part -> plain.put("schema-cache." + part + ".enabled", "false"));
    plain.put("schema-cache.verify-every", "1");
    return new Reading(type, true, plain, changes, seconds, end, start);
  }

  /** Returns a reading of the range that this one has found. */
  Reading again(boolean withCache, Result found) {
    // No gap between two changes can be longer than the whole first reading.
    return new Reading(
        type,
        withCache,
        options,
        found.changes,
        found.seconds + 30,
        found.reachedEnd ? end : null,
        found.start);
  }
}
