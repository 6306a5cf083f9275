package io.schemacache.postgres.fix.chunk;

import io.schemacache.internal.reflect.Forwarding;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;

/**
 * Knows the chunks that a reader was restored with. The stream must start before their first
 * reading, and the slot's position is before that.
 *
 * <p>Without a backfill, a checkpoint can fall inside a chunk. Stock then reads the chunk again,
 * and starts the stream from the second reading. A row that was emitted the first time and deleted
 * in between stays in the sink. 3.5 and 3.6 have the fault, and upstream has no fix.
 */
public final class RestoredChunks {
  private final Set<String> ids = ConcurrentHashMap.newKeySet();
  private boolean started;

  /** Flink gives a reader its restored splits before it starts it. */
  @SuppressWarnings("unchecked")
  public <T, S extends SourceSplit> SourceReader<T, S> watch(SourceReader<T, S> reader) {
    return Forwarding.to(SourceReader.class, reader)
        .on(
            "start",
            (arguments, call) -> {
              started = true;
              return call.call();
            })
        .on(
            "addSplits",
            (arguments, call) -> {
              if (!started) {
                ((List<S>) arguments[0]).forEach(split -> ids.add(split.splitId()));
              }
              return call.call();
            })
        .build();
  }

  public boolean contains(SnapshotSplit chunk) {
    return ids.contains(chunk.splitId());
  }
}
