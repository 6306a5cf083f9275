package io.schemacache.postgres.fix.reader;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/** The driver's stream, for a subclass to change its reading. */
public abstract class ForwardingStream implements PGReplicationStream {
  public final PGReplicationStream inner;

  public ForwardingStream(PGReplicationStream inner) {
    this.inner = inner;
  }

  /** Takes what the inner stream has just given. */
  protected abstract @Nullable ByteBuffer pass(@Nullable ByteBuffer message) throws SQLException;

  @Override
  public @Nullable ByteBuffer read() throws SQLException {
    return pass(inner.read());
  }

  @Override
  public @Nullable ByteBuffer readPending() throws SQLException {
    return pass(inner.readPending());
  }

  @Override
  public LogSequenceNumber getLastReceiveLSN() {
    return inner.getLastReceiveLSN();
  }

  @Override
  public LogSequenceNumber getLastFlushedLSN() {
    return inner.getLastFlushedLSN();
  }

  @Override
  public LogSequenceNumber getLastAppliedLSN() {
    return inner.getLastAppliedLSN();
  }

  @Override
  public void setFlushedLSN(LogSequenceNumber lsn) {
    inner.setFlushedLSN(lsn);
  }

  @Override
  public void setAppliedLSN(LogSequenceNumber lsn) {
    inner.setAppliedLSN(lsn);
  }

  @Override
  public void forceUpdateStatus() throws SQLException {
    inner.forceUpdateStatus();
  }

  @Override
  public boolean isClosed() {
    return inner.isClosed();
  }

  @Override
  public void close() throws SQLException {
    inner.close();
  }
}
