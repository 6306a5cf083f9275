package io.schemacache.benchmarks;

import io.schemacache.testkit.Await;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A real Kafka broker, from Maven's jars, on loopback. It has one topic, of one partition. */
final class KafkaBroker implements SinkServer {
  private static final TopicPartition TOPIC = new TopicPartition("changes", 0);

  private final Path folder = Files.createTempDirectory("schema-cache-kafka");
  private final String address = "127.0.0.1:" + Programs.freePort();
  private final Process process;
  private final Thread killer;

  KafkaBroker() throws Exception {
    String controller = "127.0.0.1:" + Programs.freePort();
    String settings =
        Files.write(
                folder.resolve("server.properties"),
                List.of(
                    "process.roles=broker,controller",
                    "node.id=1",
                    "controller.quorum.voters=1@" + controller,
                    "controller.listener.names=CONTROLLER",
                    "listeners=PLAINTEXT://" + address + ",CONTROLLER://" + controller,
                    "log.dirs=" + folder.resolve("data"),
                    // A run writes gigabytes.
                    "log.segment.bytes=268435456",
                    "log.retention.bytes=268435456",
                    "log.retention.check.interval.ms=5000",
                    "log.segment.delete.delay.ms=0"))
            .toString();
    List<Path> jars = MatrixRow.all().get(0).resolve("kafka");
    Programs.run(
        Programs.java(
            List.of(),
            jars,
            "kafka.tools.StorageTool",
            List.of("format", "-t", "c2NoZW1hLWNhY2hlLWthZg", "-c", settings)));
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(Programs.java(List.of("-Xmx1g"), jars, "kafka.Kafka", List.of(settings)))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
    Await.until(
        "Kafka to start",
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException("Kafka stopped:\n" + Files.readString(log));
          }
          return Files.readString(log).contains("Kafka Server started");
        });
    try (Admin admin = admin()) {
      admin.createTopics(List.of(new NewTopic(TOPIC.topic(), 1, (short) 1))).all().get();
    }
  }

  @Override
  public List<String> options() {
    return List.of(
        "type: kafka", "properties.bootstrap.servers: " + address, "topic: " + TOPIC.topic());
  }

  @Override
  public OptionalLong received() throws Exception {
    try (Admin admin = admin()) {
      return OptionalLong.of(
          admin
              .listOffsets(Map.of(TOPIC, OffsetSpec.latest()))
              .partitionResult(TOPIC)
              .get()
              .offset());
    }
  }

  @Override
  public long pid() {
    return process.pid();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
    FileUtils.deleteDirectory(folder.toFile());
  }

  private Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", address));
  }
}
