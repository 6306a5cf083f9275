package io.schemacache.internal.fix;

import org.apache.kafka.connect.source.SourceRecord;

/**
 * A record on its way through Debezium's queue, with what the log's thread knew when it made it.
 * {@link LogBatches} puts the original in its place.
 */
public abstract class Marked extends SourceRecord {
  final SourceRecord original;

  protected Marked(SourceRecord record) {
    super(
        record.sourcePartition(),
        record.sourceOffset(),
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value(),
        record.timestamp(),
        record.headers());
    this.original = record;
  }
}
