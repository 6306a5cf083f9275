package io.schemacache.benchmarks;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.transform.PlannedTransform;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Serializers;
import io.schemacache.testkit.TransformOperators;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformOperator;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ChildFirstClassLoader;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Fills the stages after the source with more tables than they have room for, or than a job has.
 */
final class StageMemory {
  private StageMemory() {}

  /** Doris's serializer stands for those of all the sinks, which have one store. */
  static Serializers sink(ClassLoader connector, String type, int tables, int columns)
      throws Exception {
    Serializers sink =
        new Serializers(connector, type, Map.of("fenodes", "127.0.0.1:1", "username", "root"));
    feed(tables, columns, sink::write);
    if (!sink.metrics.isEmpty() && sink.metric("fastPathCount") != tables) {
      throw new IllegalStateException("The plans did not write every row");
    }
    return sink;
  }

  static ClassLoader dorisConnector() throws IOException {
    return new ChildFirstClassLoader(
        new URL[] {
          Project.jar("pipeline-adapter", "-shaded").toUri().toURL(),
          Distribution.connectorOf("doris").toUri().toURL()
        },
        StageMemory.class.getClassLoader(),
        new String[] {"java.", "org.slf4j."},
        failure -> {});
  }

  /** Without our operator, stock's gets no rows, and so holds only what it holds beside ours. */
  static Object transform(boolean ours, int tables, int columns) throws Exception {
    OneInputStreamOperator<Event, Event> stock =
        PostTransformOperator.newBuilder()
            .addTimezone("UTC")
            .addTransform("db.\\.*", "*, c0 + 1 AS later", "c0 > 0")
            .build();
    OneInputStreamOperator<Event, Event> operator =
        ours ? new PlannedTransform(stock, CacheOptions.DEFAULTS) : stock;
    TransformOperators.open(stock, operator, event -> {});
    feed(
        tables,
        columns,
        event -> {
          if (ours || event instanceof CreateTableEvent) {
            operator.processElement(new StreamRecord<>(event));
          }
        });
    return operator;
  }

  private static void feed(int tables, int columns, ThrowingConsumer<Event, Exception> stage)
      throws Exception {
    Schema.Builder builder = Schema.newBuilder();
    Object[] values = new Object[columns];
    for (int i = 0; i < columns; i++) {
      builder.physicalColumn("c" + i, i % 2 == 0 ? DataTypes.INT() : DataTypes.STRING());
      values[i] = i % 2 == 0 ? (Object) 1 : BinaryStringData.fromString("a");
    }
    Schema schema = builder.build();
    RecordData row =
        new BinaryRecordDataGenerator((RowType) schema.toRowDataType()).generate(values);
    for (int i = 0; i < tables; i++) {
      TableId table = TableId.tableId("db", "t" + i);
      stage.accept(new CreateTableEvent(table, schema));
      stage.accept(DataChangeEvent.insertEvent(table, row));
    }
  }
}
