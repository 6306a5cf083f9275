package io.schemacache.pipeline;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.SinkPart;
import io.schemacache.pipeline.starrocks.StarRocksSerializer;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.Event;

/** The YAML sink type {@code starrocks-cached}. */
public final class CachedStarRocksSinkFactory extends CachedSinkFactory {
  /** Flink CDC calls this. */
  public CachedStarRocksSinkFactory() {
    super("starrocks");
  }

  @Override
  List<SinkPart> install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    return Collections.singletonList(StarRocksSerializer.install(sink, options));
  }
}
