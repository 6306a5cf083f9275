package io.schemacache.testkit;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The byte buffers in a record. Deserializing consumes them, so a replay must rewind them first.
 */
public final class Buffers {
  private final List<ByteBuffer> buffers = new ArrayList<>();
  private final int[] starts;

  public Buffers(SourceRecord record) {
    collect(record.value());
    starts = positions();
  }

  public int[] positions() {
    return buffers.stream().mapToInt(ByteBuffer::position).toArray();
  }

  public void rewind() {
    for (int i = 0; i < starts.length; i++) {
      buffers.get(i).position(starts[i]);
    }
  }

  private void collect(Object value) {
    if (value instanceof ByteBuffer buffer) {
      buffers.add(buffer);
    } else if (value instanceof Struct struct) {
      struct.schema().fields().forEach(field -> collect(struct.getWithoutDefault(field.name())));
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(this::collect);
    } else if (value instanceof Map<?, ?> map) {
      collect(map.keySet());
      collect(map.values());
    }
  }
}
