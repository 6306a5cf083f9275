package io.schemacache.trial;

import io.schemacache.HandOverReason;
import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.source.ReaderDecoration;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.runtime.serializer.event.EventSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** Sums up a reading's events, as the bytes that Flink would pass on to the next task. */
final class Tally {
  final Result result = new Result();

  private final Reading reading;
  private final @Nullable FastPath fastPath;
  private final Map<TableId, Set<String>> corrected;
  private final String readerThread;
  private final DataOutputSerializer bytes = new DataOutputSerializer(1 << 12);
  private final Map<TableId, Running> tables = new HashMap<>();
  private long served;
  private @Nullable Timing halfway;

  Tally(Reading reading, SourceReader<?, ?> reader) throws ReflectiveOperationException {
    this.reading = reading;
    this.fastPath = ReaderDecoration.fastPathIn(reader).orElse(null);
    this.corrected = ReaderDecoration.correctedColumnsIn(reader);
    this.readerThread = Connector.named(reading.type).readerThread();
  }

  void add(Event event) throws IOException, NoSuchAlgorithmException {
    TableId id = ((ChangeEvent) event).tableId();
    Running table = tables.get(id);
    if (table == null) {
      table = new Running();
      tables.put(id, table);
    }
    bytes.clear();
    EventSerializer.INSTANCE.serialize(event, bytes);
    table.digest.update(bytes.getSharedBuffer(), 0, bytes.length());
    result.order = 31 * result.order + id.toString().hashCode();
    if (event instanceof DataChangeEvent) {
      count(table.sums);
    }
  }

  private void count(Result.Table table) {
    table.changes++;
    result.changes++;
    if (count(Count.FAST_RECORDS) > served) {
      served = count(Count.FAST_RECORDS);
      table.fast++;
    } else if (fastPath != null) {
      HandOverReason off = fastPath.offReason();
      HandOver why = off != null ? new HandOver(off, "every table") : fastPath.lastHandOver();
      if (why != null) {
        table
            .slow
            .computeIfAbsent(why.reason.name(), key -> new TreeMap<>())
            .merge(why.detail, 1L, Long::sum);
      }
    }
    if (reading.changes >= Timing.LEAST_CHANGES && result.changes == reading.changes / 2) {
      halfway = Timing.now(result.changes, readerThread);
    } else if (halfway != null && result.changes == reading.changes - Timing.UNTIMED_TAIL) {
      result.timing = Timing.now(result.changes, readerThread).since(halfway);
    }
  }

  Result finish() {
    tables.forEach(
        (id, table) -> {
          table.sums.digest = table.digest.digest();
          table.sums.correctedColumns.addAll(corrected.getOrDefault(id, Collections.emptySet()));
          result.tables.put(id.getSchemaName() + "." + id.getTableName(), table.sums);
        });
    result.mismatches = count(Count.MISMATCHES);
    result.decoded = count(Count.DECODED_ROWS);
    return result;
  }

  private long count(Count count) {
    return fastPath == null ? 0 : fastPath.subtask().counters.get(count);
  }

  private static final class Running {
    final Result.Table sums = new Result.Table();
    final MessageDigest digest;

    Running() throws NoSuchAlgorithmException {
      digest = MessageDigest.getInstance("SHA-256");
    }
  }
}
