package io.schemacache.benchmarks;

import io.schemacache.testkit.KafkaServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A real Kafka broker with one topic, of one partition. */
final class KafkaBroker implements SinkServer {
  private static final TopicPartition TOPIC = new TopicPartition("changes", 0);

  private final KafkaServer server = new KafkaServer();

  KafkaBroker() throws Exception {
    try (Admin admin = admin()) {
      admin.createTopics(List.of(new NewTopic(TOPIC.topic(), 1, (short) 1))).all().get();
    }
  }

  @Override
  public List<String> options() {
    return List.of(
        "type: kafka",
        "properties.bootstrap.servers: " + server.address,
        "topic: " + TOPIC.topic());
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
    return server.pid();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", server.address));
  }
}
