package io.schemacache.postgres.fix;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** A fix inside the decoder of one {@code pgoutput} stream. For the reader's thread. */
interface MessageFix {
  /**
   * Sees each message first, and says whether to drop it. It must leave the buffer's position.
   *
   * @param type the message's first byte
   * @param lsn where the message's own record starts in the log; 0 if it has none
   */
  boolean drops(byte type, ByteBuffer message, long lsn) throws SQLException;

  /** Returns the builder with which a stream is about to be opened. */
  default ChainedLogicalStreamBuilder opening(ChainedLogicalStreamBuilder builder) {
    return builder;
  }

  /** Notes that the stream was closed. Debezium closes it once to read it again from its start. */
  default void closed() {}

  /** Whether a type of message is a change that has a position of its own. */
  static boolean isChange(byte type) {
    return type == 'I' || type == 'U' || type == 'D' || type == 'T' || type == 'M';
  }

  /** Returns where the commit record of a BEGIN message's transaction starts. */
  static long commitLsnOf(ByteBuffer begin) {
    return begin.getLong(begin.position() + 1);
  }
}
