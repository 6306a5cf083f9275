package io.schemacache.pipeline;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.kafka.KafkaSerializer;
import io.schemacache.pipeline.stage.SinkPart;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.Event;

/** The YAML sink type {@code kafka-cached}. */
public final class CachedKafkaSinkFactory extends CachedSinkFactory {
  /** Flink CDC calls this. */
  public CachedKafkaSinkFactory() {
    super("kafka");
  }

  @Override
  List<SinkPart> install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    return KafkaSerializer.install(sink, options);
  }
}
