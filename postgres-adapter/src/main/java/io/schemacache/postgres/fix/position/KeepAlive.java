package io.schemacache.postgres.fix.position;

import io.schemacache.internal.reflect.Slot;
import io.schemacache.postgres.fix.reader.ForwardingStream;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.v3.replication.V3PGReplicationStream;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * Keeps the driver from confirming changes that no checkpoint holds.
 *
 * <p>On a keep-alive, pgjdbc 42.7 confirms the server's position by itself if the last message's
 * LSN has been confirmed. That is meant for an idle stream. But a relation message has LSN 0, and a
 * long transaction's changes have old ones. So the driver is shown the highest LSN so far instead,
 * and an idle slot still moves. Later drivers have a switch for this, which 3.5 and 3.6 lack.
 */
public final class KeepAlive extends ForwardingStream {
  private final Slot<LogSequenceNumber> lastMessage;
  private long highest;

  private KeepAlive(PGReplicationStream drivers, Slot<LogSequenceNumber> lastMessage) {
    super(drivers);
    this.lastMessage = lastMessage;
  }

  public static UnaryOperator<PGReplicationStream> factory() throws NoSuchFieldException {
    Slot<LogSequenceNumber> slot = new Slot<>(V3PGReplicationStream.class, "startOfLastMessageLSN");
    return drivers -> new KeepAlive(drivers, slot);
  }

  @Override
  protected @Nullable ByteBuffer pass(@Nullable ByteBuffer message) {
    if (message != null) {
      long lsn = inner.getLastReceiveLSN().asLong();
      if (lsn >= highest) {
        highest = lsn;
      } else {
        lastMessage.set(inner, LogSequenceNumber.valueOf(highest));
      }
    }
    return message;
  }
}
