package io.schemacache.postgres.fix.reader;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * Finds where a transaction of {@code decoderbufs} commits, which its first message does not say.
 * It reads the transaction to its end before it gives that message, until the log has passed a
 * horizon.
 */
final class ReadAhead extends ForwardingStream {
  private final LongSupplier horizon;
  private boolean passed;
  private @Nullable Spool rest;
  private LogSequenceNumber position = LogSequenceNumber.INVALID_LSN;
  private long commit = Long.MAX_VALUE;

  ReadAhead(PGReplicationStream inner, LongSupplier horizon) {
    super(inner);
    this.horizon = horizon;
  }

  /**
   * Returns a position inside the current transaction's commit, or the largest number if that lies
   * beyond the horizon.
   */
  long commit() {
    return commit;
  }

  @Override
  public @Nullable ByteBuffer read() throws SQLException {
    ByteBuffer waiting = next();
    return waiting != null ? waiting : super.read();
  }

  @Override
  public @Nullable ByteBuffer readPending() throws SQLException {
    ByteBuffer waiting = next();
    return waiting != null ? waiting : super.readPending();
  }

  @Override
  public LogSequenceNumber getLastReceiveLSN() {
    return rest != null ? position : super.getLastReceiveLSN();
  }

  @Override
  protected @Nullable ByteBuffer pass(@Nullable ByteBuffer message) throws SQLException {
    if (message == null) {
      return null;
    }
    commit = Long.MAX_VALUE;
    position = inner.getLastReceiveLSN();
    passed |= position.asLong() >= horizon.getAsLong();
    if (passed || new ProtoHead(message).type != 'B') {
      return message;
    }
    rest = new Spool();
    try {
      for (boolean ended = false; !ended && !passed; ) {
        ByteBuffer next = inner.read();
        if (next == null) {
          throw new SQLException("The server has closed the stream inside a transaction");
        }
        long lsn = inner.getLastReceiveLSN().asLong();
        ended = new ProtoHead(next).type == 'C';
        commit = ended ? lsn - 1 : commit; // A COMMIT has the position of its record's end.
        passed = lsn >= horizon.getAsLong();
        rest.add(new Spool.Entry(lsn, Utils.toArray(next)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return message;
  }

  private @Nullable ByteBuffer next() {
    if (rest == null) {
      return null;
    }
    try {
      Spool.Entry entry = rest.take();
      if (entry == null) {
        forget();
        return null;
      }
      position = LogSequenceNumber.valueOf(entry.lsn);
      return ByteBuffer.wrap(entry.bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lets go of what has been read ahead. */
  void forget() {
    Spool spool = rest;
    rest = null;
    org.apache.flink.util.IOUtils.closeQuietly(spool);
  }
}
