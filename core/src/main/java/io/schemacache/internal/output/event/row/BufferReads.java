package io.schemacache.internal.output.event.row;

import io.schemacache.internal.reflect.StructValues;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ByteBuffer}s of one record, as they were before they were read. Stock consumes a
 * buffer, which shows when a later record shares it, so the encoder does too; but stock must find a
 * record that is handed over untouched.
 */
final class BufferReads {
  private static final class Read {
    final ByteBuffer buffer;
    final int position;
    final int limit;
    final ByteOrder order;

    Read(ByteBuffer buffer) {
      this.buffer = buffer;
      this.position = buffer.position();
      this.limit = buffer.limit();
      this.order = buffer.order();
    }
  }

  private static final int RETAINED_READS = 4096;

  private List<Read> reads = new ArrayList<>();

  /** Whether this record has read from the buffer already, for another column. */
  @SuppressWarnings("ReferenceEquality")
  boolean hasConsumed(ByteBuffer buffer) {
    if (buffer.hasRemaining()) {
      return false;
    }
    for (Read read : reads) {
      if (read.buffer == buffer && read.position != buffer.position()) {
        return true;
      }
    }
    return false;
  }

  /** Notes every buffer in a value that is about to be read. */
  void note(@Nullable Object value) {
    if (value instanceof ByteBuffer) {
      reads.add(new Read((ByteBuffer) value));
    } else if (value instanceof Struct) {
      note(StructValues.of((Struct) value));
    } else if (value instanceof Object[]) {
      note(Arrays.asList((Object[]) value));
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(this::note);
    } else if (value instanceof Map) {
      note(((Map<?, ?>) value).keySet());
      note(((Map<?, ?>) value).values());
    }
  }

  void undo() {
    for (int i = reads.size() - 1; i >= 0; i--) {
      Read read = reads.get(i);
      read.buffer.order(read.order).limit(read.limit).position(read.position);
    }
  }

  void forget() {
    if (reads.size() > RETAINED_READS) {
      reads = new ArrayList<>();
    } else {
      reads.clear();
    }
  }
}
