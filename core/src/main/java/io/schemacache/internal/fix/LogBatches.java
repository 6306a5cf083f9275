package io.schemacache.internal.fix;

import io.debezium.data.Envelope;
import io.schemacache.internal.reflect.Failures;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Amends the batches of one reader of the log on their way to the task. A checkpoint falls between
 * two batches, and has the offset of the last record. For the fetcher's thread.
 */
public abstract class LogBatches {

  private static final Schema HEARTBEAT =
      SchemaBuilder.struct()
          .name("io.debezium.connector.common.Heartbeat")
          .field("ts_ms", Schema.INT64_SCHEMA)
          .build();

  private final FinishedChunks<?> chunks;
  private Consumer<List<SourceRecord>> first = batch -> {};

  protected LogBatches(FinishedChunks<?> chunks) {
    this.chunks = chunks;
  }

  /** Has a fix see each batch before anything else does. */
  public final void startWith(Consumer<List<SourceRecord>> fix) {
    first = first.andThen(fix);
  }

  /**
   * Returns the offset that a checkpoint after these records must have, or null if the last one's
   * own will do. It sees every batch once, with the changes that the chunks hold.
   */
  protected abstract @Nullable Map<String, ?> offsetAfter(
      List<SourceRecord> batch, SourceRecord last);

  /**
   * Returns what stock has fetched, amended.
   *
   * @param records gives the list inside one of the connector's batches
   */
  public final <E> RecordsWithSplitIds<E> amend(
      RecordsWithSplitIds<E> fetched, String logSplit, Function<E, List<SourceRecord>> records)
      throws IOException {
    RecordsBySplits.Builder<E> amended = new RecordsBySplits.Builder<>();
    for (String split = fetched.nextSplit(); split != null; split = fetched.nextSplit()) {
      for (E batch = fetched.nextRecordFromSplit();
          batch != null;
          batch = fetched.nextRecordFromSplit()) {
        if (split.equals(logSplit) && !records.apply(batch).isEmpty()) {
          amend(records.apply(batch));
        }
        amended.add(split, batch);
      }
    }
    amended.addFinishedSplits(fetched.finishedSplits());
    return amended.build();
  }

  @SuppressWarnings("ReferenceEquality")
  private void amend(List<SourceRecord> batch) throws IOException {
    first.accept(batch);
    SourceRecord last = lastWithOffset(batch);
    Map<String, ?> offset = last == null ? null : offsetAfter(batch, last);
    try {
      chunks.dropHeld(batch);
    } catch (SQLException e) {
      throw new IOException(
          "Schema Cache could not find the chunks of some changes", Failures.withoutMessages(e));
    }
    if (last != null && (offset != null || lastWithOffset(batch) != last)) {
      // The emitter takes a heartbeat's offset, and a user's code sees no offset of ours.
      batch.add(
          new SourceRecord(
              last.sourcePartition(),
              offset != null ? offset : last.sourceOffset(),
              last.topic(),
              HEARTBEAT,
              new Struct(HEARTBEAT).put("ts_ms", System.currentTimeMillis())));
    }
    batch.replaceAll(record -> record instanceof Marked ? ((Marked) record).original : record);
  }

  private @Nullable SourceRecord lastWithOffset(List<SourceRecord> batch) {
    for (int i = batch.size() - 1; i >= 0; i--) {
      if (hasOffset(batch.get(i))) {
        return batch.get(i);
      }
    }
    return null;
  }

  /** Whether the emitter takes a record's offset, as it does a change's and a heartbeat's. */
  protected boolean hasOffset(SourceRecord record) {
    return isChange(record)
        || (record.valueSchema() != null && HEARTBEAT.name().equals(record.valueSchema().name()));
  }

  public static boolean isChange(SourceRecord record) {
    return record.valueSchema() != null
        && record.valueSchema().field(Envelope.FieldName.OPERATION) != null;
  }
}
