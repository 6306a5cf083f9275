package io.schemacache.benchmarks;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.PublishedSources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * How a job is written. Each takes a workload's YAML pipeline, and reads with its source's options.
 */
enum Way {
  YAML(""),
  SQL("SQL: "),
  JSON("JSON: "),
  OWN("A user's deserializer: ");

  final String prefix;

  Way(String prefix) {
    this.prefix = prefix;
  }

  /** Makes text of both images' columns by name, as most hand-written deserializers do. */
  private static final class ByName implements DebeziumDeserializationSchema<String> {
    private static final long serialVersionUID = 1L;

    @Override
    public void deserialize(SourceRecord record, Collector<String> out) {
      Map<String, Object> change = new HashMap<>();
      for (String image : List.of("before", "after")) {
        Struct row = ((Struct) record.value()).getStruct(image);
        if (row != null) {
          Map<String, Object> columns = new HashMap<>();
          row.schema().fields().forEach(field -> columns.put(field.name(), row.get(field)));
          change.put(image, columns);
        }
      }
      out.collect(change.toString());
    }

    @Override
    public TypeInformation<String> getProducedType() {
      return org.apache.flink.api.common.typeinfo.Types.STRING;
    }
  }

  /**
   * Returns the release that runs it: the distribution's, or that of the published SQL connectors.
   */
  MatrixRow release() throws IOException {
    return this == YAML
        ? Distribution.configured().release()
        : MatrixRow.all().stream()
            .filter(row -> row.suites().contains("mysql_sql"))
            .findFirst()
            .orElseThrow();
  }

  List<Path> classPath(String type) throws Exception {
    if (this == YAML) {
      return Distribution.configured().classPathWith(type);
    }
    List<Path> jars =
        new ArrayList<>(
            List.of(Project.jar("tests", "-shaded"), Project.jar(type + "-adapter", "-shaded")));
    jars.addAll(release().sqlClassPath(type));
    return jars;
  }

  void submit(Workload workload, Map<String, String> settings, Path folder, String yaml)
      throws Exception {
    if (this == YAML) {
      Cli.run(settings, folder, yaml, List.of(), List.of());
      return;
    }
    Map<String, String> options = new TreeMap<>();
    yaml.substring(0, yaml.indexOf("\nsink:"))
        .lines()
        .map(line -> line.strip().split(": ", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> options.put(pair[0], pair[1]));
    boolean cached = !workload.type().equals(options.remove("type"));
    if (workload.type().equals("postgres")) {
      options.remove("server-time-zone");
    }
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            org.apache.flink.configuration.Configuration.fromMap(settings));
    env.setParallelism(1);
    if (this == SQL) {
      StreamTableEnvironment tables = StreamTableEnvironment.create(env);
      tables.executeSql(
          PublishedSources.declare(
              workload.type(), cached, options, SqlTable.mixed("hot").inFlink()));
      tables.executeSql(
          "CREATE TABLE nowhere WITH ('connector' = 'blackhole') LIKE changes (EXCLUDING OPTIONS)");
      tables.executeSql("INSERT INTO nowhere SELECT * FROM changes");
      return;
    }
    DebeziumDeserializationSchema<String> deserializer =
        this == JSON ? new JsonDebeziumDeserializationSchema() : new ByName();
    env.fromSource(
            PublishedSources.of(workload.type(), cached, options, deserializer),
            WatermarkStrategy.noWatermarks(),
            "source")
        .filter(text -> CountingSinkFactory.ROWS.incrementAndGet() < 0);
    env.executeAsync();
  }

  /** Returns the count of the changes that have reached the sink. */
  LongSupplier progress(Workload workload, Cluster.Job job) throws Exception {
    if (this == SQL) {
      return job.recordsInto("(Sink: nowhere\\[\\d+\\]|nowhere\\[\\d+\\]: Writer)");
    }
    LongSupplier kept =
        workload.hasRealSink() ? job.recordsInto("PostPartition") : CountingSinkFactory.ROWS::get;
    return () -> workload.rowsPerKeptRow() * kept.getAsLong();
  }
}
