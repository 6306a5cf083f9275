package io.schemacache.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.output.event.Change;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Foreign;
import io.schemacache.testkit.KafkaServer;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SqlCase;
import io.schemacache.testkit.Trap;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The official sink for Kafka, with a real broker. */
class KafkaSinkIT extends SinkJobs {
  private static final Pattern VALUE = Pattern.compile("\\{\"before\":.*?\"source\":\\{.*?}}");
  private static KafkaServer broker;

  @AfterAll
  static void stop() throws IOException {
    if (broker != null) {
      broker.close();
      broker = null;
    }
  }

  @Override
  SinkRows sinkFor(String topic) throws Exception {
    broker = broker == null ? new KafkaServer() : broker;
    return new SinkRows() {
      @Override
      public List<String> options() {
        return List.of(
            "type: kafka", "properties.bootstrap.servers: " + broker.address, "topic: " + topic);
      }

      @Override
      public List<Change> changes() throws IOException {
        List<Change> changes = new ArrayList<>();
        for (Matcher value = VALUE.matcher(broker.stored(topic)); value.find(); ) {
          var message = JSON.readTree(value.group());
          boolean deletes = message.get("op").asText().equals("d");
          changes.add(
              new Change(
                  message.at("/source/table").asText(),
                  message.get(deletes ? "before" : "after"),
                  deletes));
        }
        return changes;
      }
    };
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theTopicHoldsWhatTheDatabaseDoes(SqlCase example) throws Exception {
    run(example);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "key.format=json",
        "key.format=csv value.format=canal-json",
        "debezium-json.include-schema.enabled=true",
        "debezium-json.encode.decimal-as-plain-number=true debezium-json.timestamp-format.standard=ISO-8601 json.encode.decimal-as-plain-number=true",
        "value.format=canal-json canal-json.encode.ignore-null-fields=true"
      })
  void randomRowsHaveStocksBytes(String settings) throws Exception {
    Map<String, String> options =
        new HashMap<>(Map.of("properties.bootstrap.servers", "127.0.0.1:1"));
    Stream.of(settings.split(" ", -1))
        .map(setting -> setting.split("=", 2))
        .forEach(pair -> options.put(pair[0], pair[1]));

    RandomRows.assertStocksBytes("kafka", options);
  }

  @ParameterizedTest
  @CsvSource({
    "roomy, 1, 1048588, acks: all, 131072",
    "small, 1, 20000, acks: all, 16384",
    "many, 65, 1048588, acks: all, 16384",
    "sized, 1, 1048588, batch.size: 4000, 4000"
  })
  @SuppressWarnings("try") // The context need only be ended.
  void theBatchesGrowOnlyWhereThatIsSafe(
      String topic, int partitions, String limit, String setting, int batch) throws Exception {
    SinkRows sink = sinkFor(topic);
    String admins = "org.apache.flink.kafka.shaded.org.apache.kafka.clients.admin.";
    ClassLoader loader = SinkJars.loaderOf("kafka");
    try (var context = org.apache.flink.util.TemporaryClassLoaderContext.of(loader);
        AutoCloseable admin =
            (AutoCloseable)
                Foreign.call(
                    loader.loadClass(admins + "Admin"),
                    "create",
                    Map.of("bootstrap.servers", broker.address))) {
      Object described =
          loader
              .loadClass(admins + "NewTopic")
              .getConstructor(String.class, int.class, short.class)
              .newInstance(topic, partitions, (short) 1);
      Foreign.call(described, "configs", Map.of("max.message.bytes", limit));
      ((Future<?>) Foreign.call(Foreign.call(admin, "createTopics", List.of(described)), "all"))
          .get();
    }
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        topic,
        "CREATE TABLE %s.t (id INT PRIMARY KEY, note TEXT); INSERT INTO %<s.t WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) SELECT n, REPEAT('x', 1000) FROM s"
            .formatted(topic));
    List<String> options = new ArrayList<>(sink.options());
    options.add("properties." + setting);

    String log =
        Logs.all(
            () -> {
              try (Cluster.Job job =
                  SinkJars.pipeline(rig, true, true, options)
                      .flink(Map.of("execution.checkpointing.interval", "300 ms"))
                      .submit(null)) {
                sink.sync(rig, job);
              }
            });

    assertThat(log).contains("batch.size = " + batch + "\n");
    sink.assertHolds(rig, "t id,note: SELECT id, note FROM t");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPostgresPipelineLivesThroughAnApplicationsMigrations(boolean cachedSink) throws Exception {
    SqlCase shop =
        SqlCase.of(
            "migrating_" + cachedSink,
            Project.read("tests/src/test/resources/postgres-cases/application/shop.sql"));
    Rig rig = new Rig(Shared.postgres());
    rig.create(shop.database(), shop.setUp());
    SinkRows sink = sinkFor(shop.database());
    Pipeline pipeline =
        SinkJars.pipeline(rig, true, cachedSink, sink.options())
            .unset("schema.change.behavior")
            .flink(Map.of("execution.checkpointing.interval", "300 ms"));
    try (Cluster.Job job = pipeline.submit(null);
        Connection connection = rig.server.connect();
        Statement session = connection.createStatement()) {
      shop.play(session, () -> sink.sync(rig, job), () -> {});
    }
    sink.assertHolds(
        rig,
        "shop_order id,ref,qty,status,paid,fax,search,total: SELECT id, ref, qty, status, paid::text, fax, search, total FROM shop_order");
    sink.assertHolds(rig, "events_2026_01 id,kind: SELECT id, kind FROM events_2026_01");
    sink.assertHolds(rig, "events_2026_02 id,kind: SELECT id, kind FROM events_2026_02");
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactly-once", "at-least-once"})
  void aFailureInTheMiddleOfAWriteLosesNothing(String guarantee) throws Exception {
    String topic = guarantee.replace('-', '_');
    Rig rig = new Rig(Shared.mysql());
    rig.create(
        topic,
        "CREATE TABLE %s.t (id INT PRIMARY KEY, n INT); INSERT INTO %<s.t WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) SELECT n, 0 FROM s"
            .formatted(topic));
    SinkRows sink = sinkFor(topic);
    List<String> options = new ArrayList<>(sink.options());
    options.addAll(
        List.of(
            "sink.delivery-guarantee: " + guarantee, "properties.transaction.timeout.ms: 60000"));
    try (Cluster.Job job = SinkJars.trapped(rig, options).submit(null)) {
      sink.sync(rig, job);
      Trap.at(150, () -> broker.stored(topic).contains("\"seen\":149"));
      rig.server.execute("UPDATE " + topic + ".t SET n = 1");
      job.await(
          "the last row",
          () -> committed(topic).stream().anyMatch(value -> value.contains("\"seen\":300")));
    }
    assertThat(sink.changes())
        .filteredOn(change -> change.table().equals("t"))
        .as("what the broker was sent")
        .hasSizeGreaterThan(600);
    List<String> read =
        committed(topic).stream().filter(value -> value.contains("\"seen\"")).toList();
    assertThat(guarantee.equals("exactly-once") ? read : Set.copyOf(read))
        .hasSize(600)
        .doesNotHaveDuplicates();
    sink.assertHolds(rig, "t id,seen: SELECT id, id * n FROM t");
  }

  /** Returns the values that a consumer of committed messages gets. */
  @SuppressWarnings("try") // The context need only be ended.
  private static List<String> committed(String topic) throws Exception {
    String kafka = "org.apache.flink.kafka.shaded.org.apache.kafka.";
    String text = kafka + "common.serialization.StringDeserializer";
    ClassLoader loader = SinkJars.loaderOf("kafka");
    try (var context = org.apache.flink.util.TemporaryClassLoaderContext.of(loader);
        AutoCloseable consumer =
            (AutoCloseable)
                loader
                    .loadClass(kafka + "clients.consumer.KafkaConsumer")
                    .getConstructor(Map.class)
                    .newInstance(
                        Map.of(
                            "bootstrap.servers",
                            broker.address,
                            "isolation.level",
                            "read_committed",
                            "auto.offset.reset",
                            "earliest",
                            "key.deserializer",
                            text,
                            "value.deserializer",
                            text))) {
      Object partition =
          loader
              .loadClass(kafka + "common.TopicPartition")
              .getConstructor(String.class, int.class)
              .newInstance(topic, 0);
      Foreign.call(consumer, "assign", List.of(partition));
      long end =
          (Long)
              ((Map<?, ?>) Foreign.call(consumer, "endOffsets", List.of(partition))).get(partition);
      List<String> values = new ArrayList<>();
      while ((Long) Foreign.call(consumer, "position", partition) < end) {
        for (Object message :
            (Iterable<?>) Foreign.call(consumer, "poll", Duration.ofMillis(100))) {
          values.add((String) Foreign.call(message, "value"));
        }
      }
      return values;
    }
  }
}
