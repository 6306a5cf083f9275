package io.schemacache.internal.output;

import io.schemacache.internal.reflect.StructValues;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The byte buffers in a value of Connect's, and their positions. Stock consumes a buffer, so a
 * record that it has read must be rewound.
 */
public final class ByteBuffers {
  private final IdentityHashMap<ByteBuffer, Integer> positions = new IdentityHashMap<>();

  public ByteBuffers(@Nullable Object value) {
    find(value);
  }

  public void rewind() {
    positions.forEach((buffer, position) -> ((java.nio.Buffer) buffer).position(position));
  }

  private void find(@Nullable Object value) {
    if (value instanceof ByteBuffer) {
      positions.put((ByteBuffer) value, ((ByteBuffer) value).position());
    } else if (value instanceof Struct) {
      Arrays.asList(StructValues.of((Struct) value)).forEach(this::find);
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(this::find);
    }
  }
}
