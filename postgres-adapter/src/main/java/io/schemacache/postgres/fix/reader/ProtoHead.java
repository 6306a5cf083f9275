package io.schemacache.postgres.fix.reader;

import java.nio.ByteBuffer;

/** The kind and the transaction of a message of {@code decoderbufs}, read without its row. */
final class ProtoHead {
  //   Protocol buffers, in this order:  1: transaction  2: commit time  3: table  4: operation
  private static final String KINDS = "IUDBC";

  /** As {@code pgoutput} names the kind, or 0. */
  final byte type;

  final long transaction;

  ProtoHead(ByteBuffer message) {
    ByteBuffer bytes = message.duplicate();
    long id = -2;
    long operation = -1;
    for (long field = 0; field < 4 && bytes.hasRemaining(); ) {
      field = varint(bytes) >>> 3;
      long value = varint(bytes);
      if (field == 1) {
        id = value;
      } else if (field == 3) {
        bytes.position(bytes.position() + (int) value);
      } else if (field == 4) {
        operation = value;
      }
    }
    this.transaction = id;
    this.type =
        operation >= 0 && operation < KINDS.length() ? (byte) KINDS.charAt((int) operation) : 0;
  }

  private static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
