package io.schemacache.mysql.fix.chunk;

import io.schemacache.internal.reflect.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.reader.MySqlSplitReader;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Has each chunk read by a reader of its own.
 *
 * <p>A restored reader can have two chunks, and from 3.4 stock gives the second to the first one's
 * reader. The first one's listeners are still on its binlog client, and up to 3.5 its backfill has
 * been stopped for good, so the snapshot stalls with no error. 3.6 mends the latter.
 */
public final class SecondChunk {
  private final Slot<Collection<Object>> chunks =
      new Slot<>(MySqlSplitReader.class, "snapshotSplits");

  public SecondChunk() throws ReflectiveOperationException {}

  /** Runs a fetch of a chunk in which stock sees no other chunk waiting. */
  public <R> R alone(MySqlSplitReader reader, SupplierWithException<R, IOException> fetch)
      throws IOException {
    Collection<Object> waiting = chunks.get(reader);
    List<Object> hidden = new ArrayList<>(waiting);
    waiting.clear();
    try {
      return fetch.get();
    } finally {
      waiting.addAll(hidden);
    }
  }
}
