package io.schemacache.postgres.fix;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.v3.replication.V3PGReplicationStream;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * Keeps the driver from confirming changes that no checkpoint holds.
 *
 * <p>On a keep-alive, pgjdbc 42.7 confirms the server's position by itself if the last message's
 * LSN has been confirmed. That is meant for an idle stream. But a relation message has LSN 0, and a
 * long transaction's changes have old ones. So the driver is shown the highest LSN so far instead,
 * and an idle slot still moves. Later drivers have a switch for this, which 3.5 and 3.6 lack.
 */
final class KeepAlive implements MessageFix {
  private final Slot<LogSequenceNumber> lastMessage;
  private @Nullable PGReplicationStream stream;
  private long highest;

  private KeepAlive(Slot<LogSequenceNumber> lastMessage) {
    this.lastMessage = lastMessage;
  }

  static Supplier<MessageFix> factory() throws NoSuchFieldException {
    Slot<LogSequenceNumber> slot = new Slot<>(V3PGReplicationStream.class, "startOfLastMessageLSN");
    return () -> new KeepAlive(slot);
  }

  @Override
  public ChainedLogicalStreamBuilder opening(ChainedLogicalStreamBuilder builder) {
    return Forwarding.allBut(
        ChainedLogicalStreamBuilder.class,
        builder,
        "start",
        () -> {
          stream = builder.start();
          return stream;
        });
  }

  @Override
  public boolean drops(byte type, ByteBuffer message, long lsn) {
    if (lsn >= highest) {
      highest = lsn;
    } else {
      lastMessage.set(requireNonNull(stream), LogSequenceNumber.valueOf(highest));
    }
    return false;
  }
}
