package io.schemacache.testkit;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** A way to write a job that gives no events of Flink CDC's. */
public enum Api {
  /** One SQL table for all of the database's, which says in {@code table_name} whose a row is. */
  SQL,
  JSON;

  /** What such a job emitted: a SQL row, or a change's JSON with its schema. */
  record Emitted(TableId tableId, Object value) implements ChangeEvent {
    /** Leaves out when and where the change was read. */
    @Override
    public String toString() {
      return value
          .toString()
          .replaceFirst("\"source\":\\{\"version.*?\\},(\"op\":\"\\w\"),\"ts_ms\":\\d+", "$1");
    }
  }

  /** Returns the name by which a case's line can be for this alone. */
  String output() {
    return name().toLowerCase(Locale.ROOT);
  }

  DataStream<?> read(
      StreamExecutionEnvironment env,
      String type,
      boolean cached,
      Map<String, String> options,
      String columns) {
    if (this == JSON) {
      return env.fromSource(
          PublishedSources.of(type, cached, options, new JsonDebeziumDeserializationSchema(true)),
          WatermarkStrategy.noWatermarks(),
          "source");
    }
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.executeSql(
        PublishedSources.declare(
            type, cached, options, columns + ", table_name STRING METADATA VIRTUAL"));
    return tables.toChangelogStream(tables.from("changes"));
  }

  static <T> void record(DataStream<T> stream, String recording) {
    stream.filter(new Recorder<T>(recording, Api::eventOf)).setParallelism(1);
  }

  private static Event eventOf(Object value) throws IOException {
    String table =
        value instanceof Row row
            ? row.getFieldAs("table_name")
            : Cell.JSON.readTree((String) value).at("/payload/source/table").asText();
    return new Emitted(TableId.tableId(table), value);
  }
}
