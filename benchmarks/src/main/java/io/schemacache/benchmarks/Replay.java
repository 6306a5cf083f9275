package io.schemacache.benchmarks;

import io.schemacache.testkit.Buffers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Plays a list of records in a loop, rewinding the byte buffers that deserializing consumes. */
final class Replay {
  private final SourceRecord[] records;
  private final Buffers @Nullable [] buffers;
  private int next;

  Replay(List<SourceRecord> records) {
    this.records = records.toArray(SourceRecord[]::new);
    Buffers[] all = records.stream().map(Buffers::new).toArray(Buffers[]::new);
    this.buffers = Arrays.stream(all).anyMatch(some -> some.positions().length > 0) ? all : null;
  }

  private Replay(SourceRecord[] records, Buffers @Nullable [] buffers) {
    this.records = records;
    this.buffers = buffers;
  }

  /** Drops the DDL: a loop that repeated it all the time would measure the DDL parser. */
  static List<SourceRecord> dataChanges(List<SourceRecord> records) {
    return records.stream().filter(record -> record.valueSchema().field("op") != null).toList();
  }

  /** Returns a replay of the same records, from the first. */
  Replay copy() {
    return new Replay(records, buffers);
  }

  SourceRecord next() {
    int current = next;
    next = current + 1 == records.length ? 0 : current + 1;
    if (buffers != null) {
      buffers[current].rewind();
    }
    return records[current];
  }

  /** Returns the events of one whole loop. */
  List<Event> loop(DebeziumEventDeserializationSchema deserializer) throws Exception {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < records.length; i++) {
      events.addAll(deserializer.deserialize(next()));
    }
    return events;
  }
}
