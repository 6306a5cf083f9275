package io.schemacache.internal.log;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.Connector;
import java.util.Collection;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shortens Debezium's poll interval for the readers of snapshot chunks, and for no other.
 *
 * <p>A chunk ends on a partial batch, for which the queue waits out the whole interval. A restore
 * reads an unfinished chunk again, so no row is lost, however often it is polled. A restore goes on
 * in the log from the last record emitted, so there the interval matters.
 */
public final class SnapshotPoll implements SplitReaderAccess.Hook {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotPoll.class);

  /** A shorter one gives no faster snapshot. */
  private static final long MILLIS = 25;

  private final PollAccess poll;
  private final String waitingLogSplits;

  private SnapshotPoll(PollAccess poll, String waitingLogSplits) {
    this.poll = poll;
    this.waitingLogSplits = waitingLogSplits;
  }

  /**
   * Hooks into a connector's reader, unless the user has set the interval. Returns the sentence for
   * the start-up line, if there is one.
   */
  public static Optional<String> install(SourceReader<?, ?> reader, Connector connector) {
    try {
      PollAccess poll = new PollAccess(reader);

      if (poll.isSet()) {
        return Optional.empty();
      }
      SplitReaderAccess.add(reader, new SnapshotPoll(poll, connector.waitingLogSplits()));
      return Optional.of("Snapshot chunks are polled every " + MILLIS + " ms.");
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      warn(e);
      return Optional.empty();
    }
  }

  /** A fetch makes a reader of the log only for a split that was waiting when it began. */
  @Override
  public void beforeFetch(Object splitReader) throws ReflectiveOperationException {
    poll.unset();
    if (Fields.read(splitReader, waitingLogSplits, Collection.class).isEmpty()) {
      poll.set(MILLIS);
    }
  }

  @Override
  public void failed(Throwable failure) {
    warn(failure);
  }

  private static void warn(Throwable cause) {
    LOG.warn(
        "Schema Cache cannot shorten the snapshot's poll interval on this connector release ({})."
            + " The events are the same.",
        cause.toString());
  }
}
