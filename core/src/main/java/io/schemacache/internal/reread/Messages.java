package io.schemacache.internal.reread;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * What a pipeline's readers and its enumerator tell each other. A checkpoint never falls between
 * the enumerator's sending of a message and a reader's taking it.
 */
@SuppressWarnings("serial") // Their collections are serializable.
final class Messages {
  private Messages() {}

  /** A reader has started, and keeps what it was restored with until it has its {@link Orders}. */
  static final class Arrival implements SourceEvent {
    boolean hasLog;
    boolean hasChunks;

    /** The tables that its log has followed, each with the key that the pipeline has for it. */
    final Map<String, List<String>> keys = new HashMap<>();

    /** How many finished chunks of each table its split of the log has. */
    final Map<String, Long> finishedChunks = new HashMap<>();
  }

  /** A reader is about to announce a change that gives a table's old rows a value. */
  static final class Migrating implements SourceEvent {
    final String table;

    Migrating(String table) {
      this.table = table;
    }
  }

  /** Why a table is being read. */
  enum Reading {
    /** It is captured for the first time. */
    FIRST,
    AGAIN,
    /** Again, and the pipeline has forgotten it. */
    WITH_NEW_KEY,
    /** Its reading began before the checkpoint. */
    GOING_ON
  }

  /** What a reader is to do with its restored splits. */
  static final class Orders implements SourceEvent {
    /** The log waits until these have been read. */
    final Map<String, Reading> tables = new TreeMap<>();

    /** The tables whose restored chunks are void. */
    final Set<String> startedAnew = new HashSet<>();

    /** The new tables that cannot be read. */
    final Set<String> unread = new HashSet<>();

    /** The reader's {@link RecentMigrations}, after a failure. */
    final Set<String> replayed = new HashSet<>();

    /** The subtask that readies the sink. */
    int leader;
  }

  /** Finished chunks or tables for the log's split, inside a serialized one. */
  static final class Page implements SourceEvent {
    final byte[] split;

    Page(byte[] split) {
      this.split = split;
    }
  }

  /** The tables have been read, and the log goes on with the {@link Page}s that have come. */
  static final class Release implements SourceEvent {}
}
