package io.schemacache.internal.fix;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.debezium.relational.TableId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of the log the changes that the snapshot's chunks hold already. It stands in for
 * stock's filter, which is told to let everything pass. For the fetcher's thread.
 *
 * @param <W> a watermark, which is the place in the log up to which a chunk has its changes
 */
public abstract class FinishedChunks<W> {
  private final Map<TableId, Chunks> tables = new HashMap<>();
  private final Comparator<W> inLog;

  protected FinishedChunks(Comparator<W> inLog) {
    this.inLog = inLog;
  }

  /** Returns a record's table, or null unless it is a change that some chunk may hold. */
  protected abstract @Nullable TableId tableOf(SourceRecord record);

  /** Whether a change is new to every chunk whose watermark is no later than this one. */
  protected abstract boolean isBeyond(SourceRecord change, W watermark);

  /** Whether a change is new to the chunk that has this watermark. */
  protected boolean isNewTo(SourceRecord change, W watermark) {
    return isBeyond(change, watermark);
  }

  protected abstract KeyOrder keysOf(TableId table);

  /** Takes a chunk's id, which ends with its number in the order of the keys. */
  protected final void add(TableId table, String id, Object @Nullable [] start, W watermark) {
    Chunks chunks = tables.computeIfAbsent(table, key -> new Chunks(key, watermark));
    chunks.byNumber.put(
        Integer.valueOf(id.substring(id.lastIndexOf(':') + 1)), new Chunk(start, watermark));
    if (inLog.compare(watermark, chunks.last) > 0) {
      chunks.last = watermark;
    }
  }

  /** Removes the changes that their chunks hold. */
  public void dropHeld(List<SourceRecord> batch) throws SQLException {
    Map<Chunks, List<SourceRecord>> early = new HashMap<>();
    for (SourceRecord record : batch) {
      TableId table = tableOf(record);
      Chunks chunks = table == null ? null : tables.get(table);
      if (chunks == null || isBeyond(record, chunks.last)) {
        continue;
      }
      if (Envelope.operationFor(record) == Envelope.Operation.TRUNCATE) {
        tables.remove(table); // It empties the sink of every chunk, so all later changes are new.
      } else {
        early.computeIfAbsent(chunks, key -> new ArrayList<>()).add(record);
      }
    }
    Set<SourceRecord> held = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Map.Entry<Chunks, List<SourceRecord>> each : early.entrySet()) {
      each.getKey().findHeld(each.getValue(), held);
    }
    if (!held.isEmpty()) {
      batch.removeIf(held::contains);
    }
  }

  private final class Chunk {
    final Object @Nullable [] start;
    final W watermark;

    Chunk(Object @Nullable [] start, W watermark) {
      this.start = start;
      this.watermark = watermark;
    }
  }

  private final class Chunks {
    final Map<Integer, Chunk> byNumber = new TreeMap<>();
    W last;
    private final TableId table;

    // Made when the first change needs them: most readers start behind every watermark.
    private final List<Object> bounds = new ArrayList<>();
    private final List<W> watermarks = new ArrayList<>();
    private @Nullable KeyOrder keys;

    Chunks(TableId table, W last) {
      this.table = table;
      this.last = last;
    }

    void findHeld(List<SourceRecord> changes, Set<SourceRecord> held) throws SQLException {
      if (keys == null) {
        keys = keysOf(table);
        for (Chunk chunk : byNumber.values()) {
          if (!watermarks.isEmpty()) {
            bounds.add(requireNonNull(chunk.start)[0]);
          }
          watermarks.add(chunk.watermark);
        }
      }
      int[] places = keys.place(changes, bounds);
      for (int i = 0; i < places.length; i++) {
        if (!isNewTo(changes.get(i), watermarks.get(places[i]))) {
          held.add(changes.get(i));
        }
      }
    }
  }
}
