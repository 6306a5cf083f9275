package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** A real Kafka broker, from Maven's jars, on loopback. */
public final class KafkaServer implements AutoCloseable {
  public final String address = "127.0.0.1:" + Programs.freePort();
  private final Path folder = Files.createTempDirectory("schema-cache-kafka");
  private final Process process;
  private final Thread killer;

  public KafkaServer() throws Exception {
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
                    "transaction.state.log.replication.factor=1",
                    "transaction.state.log.min.isr=1",
                    "transaction.state.log.num.partitions=1",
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
  }

  public long pid() {
    return process.pid();
  }

  /** Returns a topic's first file, which has its messages as they are, among binary headers. */
  public String stored(String topic) throws IOException {
    Path segment = folder.resolve("data/" + topic + "-0/" + "0".repeat(20) + ".log");
    return Files.exists(segment) ? new String(Files.readAllBytes(segment), UTF_8) : "";
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
    FileUtils.deleteDirectory(folder.toFile());
  }
}
