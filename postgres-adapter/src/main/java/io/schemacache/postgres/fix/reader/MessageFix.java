package io.schemacache.postgres.fix.reader;

/** A fix inside the decoder of one stream, with either plug-in. For the reader's thread. */
public interface MessageFix {
  /**
   * Sees each message first, and says whether to drop it.
   *
   * @param type the message's first byte in {@code pgoutput}
   */
  boolean drops(byte type, Place place);

  /** Notes that the stream was closed. Debezium closes it once to read it again from its start. */
  default void closed() {}

  /** Whether a type of message is a change that has a position of its own. */
  static boolean isChange(byte type) {
    return type == 'I' || type == 'U' || type == 'D' || type == 'T' || type == 'M';
  }
}
