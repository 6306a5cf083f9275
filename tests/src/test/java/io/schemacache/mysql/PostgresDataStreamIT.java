package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Recording;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** {@link CachingSource} around {@code flink-connector-postgres-cdc}'s incremental source. */
class PostgresDataStreamIT extends PostgresScenarios {
  /** Stands in for the pipeline connector's deserializer, and prints geometry by content. */
  static class Custom extends DataStreamIT.Custom {
    @Override
    protected TableId getTableId(SourceRecord record) {
      String[] parts = record.topic().split("\\.", -1);
      return TableId.tableId(parts[1], parts[2]);
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      return Map.of();
    }
  }

  @Test
  void aSourceThatHasADecoratorSaysOnceThatItIsOn() throws Exception {
    postgres.execute("CREATE SCHEMA logged; " + SideBySide.createMarks("logged"));
    Recording recording = Recording.create();
    List<String> log =
        Logs.of(
            () -> {
              try (Job job = start(true, "logged", "logged", recording, null)) {
                job.await("the snapshot", () -> !recording.changes().isEmpty());
                assertThat(job.total("fastPathCount")).isOne();
              }
            });
    assertThat(log).singleElement().asString().contains("fast path is on").doesNotContain("Binlog");
  }

  @Override
  Job start(boolean cached, String schema, String slot, Recording recording, String savepoint)
      throws Exception {
    Source<Event, ?, ?> source =
        PostgresIncrementalSource.<Event>builder()
            .hostname("127.0.0.1")
            .port(postgres.port())
            .username(DatabaseServer.USER)
            .password(DatabaseServer.PASSWORD)
            .database("postgres")
            .schemaList(schema)
            .tableList(schema + "\\..*")
            .decodingPluginName("pgoutput")
            .slotName(slot)
            .deserializer(
                cached
                    ? CachingDeserializer.builder(new Custom()).inferenceIgnoresValues(true).build()
                    : new Custom())
            .build();
    Map<String, String> settings = cluster.clientSettings();
    if (savepoint != null) {
      settings.put("execution.state-recovery.path", savepoint);
    }
    return DataStreams.submit(
        cluster, settings, cached ? CachingSource.wrap(source) : source, recording);
  }
}
