package io.schemacache.mysql.fix.chunk;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.table.types.logical.RowType;

/**
 * Keeps the watermark of a chunk's first reading through a restore.
 *
 * <p>From 3.5, a checkpoint can fall inside a chunk that has no backfill. Stock then reads the
 * chunk again, and may start the log behind the first reading. A row that was emitted the first
 * time and deleted in between stays in the sink. Upstream has no fix.
 */
public final class RestoredChunks {
  //   The note is the comment of the chunk's key column, which stock stores and never reads:
  //   schema-cache.first <file> <position> <GTIDs>
  private static final String NOTE = "schema-cache.first ";

  /** Stock writes the key's type with {@code writeUTF}. */
  private static final int LONGEST = 60_000;

  private final Slot<RowType> keyType = new Slot<>(MySqlSnapshotSplit.class, "splitKeyType");
  private final Map<String, BinlogOffset> firstReadings = new ConcurrentHashMap<>();

  public RestoredChunks() throws ReflectiveOperationException {}

  /** Returns the watermark for a reading of a chunk that starts at a position. */
  public BinlogOffset watermarkOf(MySqlSnapshotSplit chunk, BinlogOffset position) {
    String note = chunk.getSplitKeyType().getFields().get(0).getDescription().orElse("");
    if (!note.startsWith(NOTE)) {

      firstReadings.put(chunk.splitId(), position);
      return position;
    }
    String[] parts = note.substring(NOTE.length()).split(" ", -1);
    return BinlogOffset.builder()
        .setBinlogFilePosition(parts[0], Long.parseLong(parts[1]))
        .setGtidSet(parts[2])
        .build();
  }

  /** Stock makes a checkpoint's splits anew, so they can be changed in place. */
  @SuppressWarnings("unchecked")
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return Forwarding.to(SourceReader.class, reader)
        .on(
            "snapshotState",
            (arguments, call) -> {
              List<MySqlSplit> splits = (List<MySqlSplit>) requireNonNull(call.call());
              firstReadings
                  .keySet()
                  .retainAll(splits.stream().map(MySqlSplit::splitId).collect(Collectors.toSet()));
              splits.forEach(this::note);
              return splits;
            })
        .build();
  }

  private void note(MySqlSplit split) {
    BinlogOffset first = firstReadings.get(split.splitId());
    if (first == null || split.asSnapshotSplit().isSnapshotReadFinished()) {
      return;
    }
    String note =
        NOTE
            + first.getFilename()
            + " "
            + first.getPosition()
            + " "
            + Objects.toString(first.getGtidSet(), "").replaceAll("\\s", "");
    RowType.RowField key = keyType.get(split).getFields().get(0);
    if (note.length() < LONGEST) {
      keyType.set(
          split,
          new RowType(
              Collections.singletonList(new RowType.RowField(key.getName(), key.getType(), note))));
    }
  }
}
