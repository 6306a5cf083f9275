package io.schemacache.internal.fix;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.data.Envelope;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Keeps the two halves of a change of key in one batch. Such an UPDATE comes as a DELETE and an
 * INSERT with one offset, so on every release, a restore from between them loses the row.
 */
public final class KeyHalves implements Consumer<List<SourceRecord>> {
  private final String header;

  /** A DELETE that waits for its INSERT, and perhaps its tombstone. */
  private final List<SourceRecord> waiting = new ArrayList<>();

  private KeyHalves(String header) {
    this.header = header;
  }

  /** Returns the maker of the fix for each reader of the log. */
  public static Function<CommonConnectorConfig, Consumer<List<SourceRecord>>> maker()
      throws ReflectiveOperationException {
    String header =
        (String) RelationalChangeRecordEmitter.class.getField("PK_UPDATE_NEWKEY_FIELD").get(null);
    return config ->
        config.getSkippedOperations().contains(Envelope.Operation.CREATE)
            ? batch -> {}
            : new KeyHalves(header);
  }

  @Override
  public void accept(List<SourceRecord> batch) {
    batch.addAll(0, waiting);
    waiting.clear();
    while (!batch.isEmpty() && batch.get(batch.size() - 1).headers().lastWithName(header) != null) {
      waiting.add(0, batch.remove(batch.size() - 1));
    }
  }
}
