package io.schemacache.mysql.fix.chunk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Has each chunk read by a reader of its own.
 *
 * <p>A restored reader can have two chunks, and from 3.4 stock gives the second to the first one's
 * reader. The first one's listeners are still on its binlog client, and up to 3.5 its backfill has
 * been stopped for good, so the snapshot stalls with no error. 3.6 mends the latter.
 */
public final class SecondChunk {
  private SecondChunk() {}

  /** Runs a fetch of a chunk in which stock sees no other chunk waiting. */
  public static <T, R> R alone(Collection<T> waiting, SupplierWithException<R, IOException> fetch)
      throws IOException {
    List<T> hidden = new ArrayList<>(waiting);
    waiting.clear();
    try {
      return fetch.get();
    } finally {
      waiting.addAll(hidden);
    }
  }
}
