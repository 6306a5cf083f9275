package io.schemacache.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The {@link ByteBuffer}s read for one record. Stock consumes a buffer, which shows when a later
 * record shares it, so the encoder must too; but a hand-over must find the record untouched. The
 * positions therefore move only on {@link #commit}.
 */
final class BufferReads {
  private ByteBuffer[] buffers = new ByteBuffer[8];
  private int[] ends = new int[8];
  private int count;

  /** Notes a read. Returns false if the record has had that buffer before, in another column. */
  @SuppressWarnings("ReferenceEquality")
  boolean add(ByteBuffer buffer, int end) {
    for (int i = 0; i < count; i++) {
      if (buffers[i] == buffer && ends[i] != buffer.position()) {
        return false;
      }
    }
    if (count == buffers.length) {
      buffers = Arrays.copyOf(buffers, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    buffers[count] = buffer;
    ends[count++] = end;
    return true;
  }

  void commit() {
    for (int i = 0; i < count; i++) {
      buffers[i].position(ends[i]);
    }
  }

  void clear() {
    Arrays.fill(buffers, 0, count, null);
    count = 0;
  }
}
