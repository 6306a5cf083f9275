package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a source as a DataStream job, on Flink 1 or 2. */
public final class DataStreams {
  private DataStreams() {}

  /** Runs a source into a keyed sink of one subtask, from a checkpoint unless that is null. */
  public static Cluster.Job submit(
      Cluster cluster,
      Map<String, String> settings,
      Source<Event, ?, ?> source,
      KeyedRows rows,
      int parallelism,
      String checkpoint)
      throws Exception {
    Configuration configuration = Configuration.fromMap(settings);
    if (checkpoint != null) {
      configuration.setString("execution.savepoint.path", checkpoint);
    }
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(configuration);
    env.fromSource(source, WatermarkStrategy.noWatermarks(), "source")
        .setParallelism(parallelism)
        .filter(new KeyedSink<>(rows.name()))
        .setParallelism(1);
    return cluster.submit(env::executeAsync);
  }

  public static Cluster.Job submit(
      Cluster cluster,
      Map<String, String> settings,
      Source<Event, ?, ?> source,
      Recording recording)
      throws Exception {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(Configuration.fromMap(settings));
    env.setParallelism(1);
    DataStream<Event> events = env.fromSource(source, WatermarkStrategy.noWatermarks(), "source");
    assertThat(events.getType()).isInstanceOf(EventTypeInfo.class);
    String name = recording.name();
    events.filter(
        event -> {
          Recording.named(name).add(event);
          return false;
        });
    return cluster.submit(env::executeAsync);
  }
}
