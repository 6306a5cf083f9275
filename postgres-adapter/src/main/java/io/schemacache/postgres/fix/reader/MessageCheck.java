package io.schemacache.postgres.fix.reader;

import java.nio.ByteBuffer;
import java.sql.SQLException;

/** Looks at each message of {@code pgoutput} for a cause to stop. For the reader's thread. */
public interface MessageCheck {
  /** Sees the description of a table, which comes just before its first change. */
  void describe(Relation relation) throws SQLException;

  /**
   * Sees any other message, and must leave the buffer's position.
   *
   * @param dropped whether the job has had it before
   */
  default void see(byte type, ByteBuffer message, boolean dropped) throws SQLException {}

  /** Whether the job must not get a table's change or TRUNCATE that has come now. */
  default boolean passesOver(int relation, boolean truncates) throws SQLException {
    return false;
  }

  /** Returns the id of a row's relation, or 0 if the message is no row. */
  static int relationOf(byte type, ByteBuffer message) {
    return type == 'I' || type == 'U' || type == 'D' ? message.getInt(message.position() + 1) : 0;
  }
}
