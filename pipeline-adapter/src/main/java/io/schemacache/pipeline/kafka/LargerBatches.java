package io.schemacache.pipeline.kafka;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.pipeline.stage.SinkPart;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the producer larger batches where the broker shows that to be safe. A batch above its
 * topic's limit is retried until the job fails, and each partition holds a whole batch of the
 * producer's buffer. So a sink must have one topic, and each start of a subtask asks again.
 */
final class LargerBatches implements SinkPart {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(LargerBatches.class);
  private static final int BATCH_BYTES = 128 << 10;

  /** Their batches take a quarter of the default buffer. */
  private static final int MOST_PARTITIONS = 64;

  private static final int WAIT_SECONDS = 5;

  /** A user who has set one of these has sized the producer. */
  private static final List<String> SIZES =
      Arrays.asList("batch.size", "buffer.memory", "max.request.size");

  private final Properties producer;
  private final String topic;

  /** A class of the connector's own copy of Kafka's client, in {@code clients.producer}. */
  private final Class<?> client;

  private LargerBatches(Properties producer, String topic, Class<?> client) {
    this.producer = producer;
    this.topic = topic;
    this.client = client;
  }

  /** Takes stock's sink and its serializer of records. */
  static Optional<SinkPart> of(Object sink, Object records) throws ReflectiveOperationException {
    Properties producer = Fields.read(sink, "kafkaProducerConfig", Properties.class);
    String topic = (String) Fields.topmost(records.getClass(), "unifiedTopic").get(records);
    return topic == null || topic.isEmpty() || SIZES.stream().anyMatch(producer::containsKey)
        ? Optional.empty()
        : Stream.of(records.getClass().getMethods())
            .filter(method -> method.getName().equals("serialize"))
            .findFirst()
            .map(method -> new LargerBatches(producer, topic, method.getReturnType()));
  }

  @Override
  public void start(MetricGroup metrics, String remarks) {
    try {
      if (topicTakesThem()) {
        producer.setProperty("batch.size", Integer.toString(BATCH_BYTES));
        producer.putIfAbsent("linger.ms", "5");
        LOG.info(
            "Schema Cache sets Kafka's batch.size to {}, which topic {} has room for.",
            BATCH_BYTES,
            topic);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      LOG.info(
          "Schema Cache keeps Kafka's batch.size, since the broker has not described topic {} ({}).",
          topic,
          e.getClass().getSimpleName());
    }
  }

  private boolean topicTakesThem() throws Exception {
    Class<?> kind = load("common.config.ConfigResource$Type");
    Object resource =
        load("common.config.ConfigResource")
            .getConstructor(kind, String.class)
            .newInstance(kind.getField("TOPIC").get(null), topic);
    Class<?> face = load("clients.admin.Admin");
    Object admin = face.getMethod("create", Properties.class).invoke(null, producer);
    try {
      Object settings =
          only(
              face.getMethod("describeConfigs", Collection.class)
                  .invoke(admin, Collections.singleton(resource)));
      Object limit =
          get(
              settings
                  .getClass()
                  .getMethod("get", String.class)
                  .invoke(settings, "max.message.bytes"),
              "value");
      Object partitions =
          get(
              only(
                  face.getMethod("describeTopics", Collection.class)
                      .invoke(admin, Collections.singleton(topic))),
              "partitions");
      // A compressed batch can outgrow its estimate.
      return Integer.parseInt((String) limit) >= 4 * BATCH_BYTES
          && ((List<?>) partitions).size() <= MOST_PARTITIONS;
    } finally {
      face.getMethod("close", Duration.class).invoke(admin, Duration.ZERO);
    }
  }

  private static Object only(Object result) throws Exception {
    return ((Map<?, ?>) ((Future<?>) get(result, "all")).get(WAIT_SECONDS, TimeUnit.SECONDS))
        .values()
        .iterator()
        .next();
  }

  private static Object get(Object owner, String getter) throws ReflectiveOperationException {
    return owner.getClass().getMethod(getter).invoke(owner);
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(
        client.getName().replace("clients.producer.ProducerRecord", name),
        true,
        client.getClassLoader());
  }
}
