package io.schemacache.pipeline;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.doris.DorisSerializer;
import io.schemacache.pipeline.stage.SinkPart;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.cdc.common.event.Event;

/** The YAML sink type {@code doris-cached}. */
public final class CachedDorisSinkFactory extends CachedSinkFactory {
  /** Flink CDC calls this. */
  public CachedDorisSinkFactory() {
    super("doris");
  }

  @Override
  List<SinkPart> install(Sink<Event> sink, CacheOptions options)
      throws ReflectiveOperationException {
    return Collections.singletonList(DorisSerializer.install(sink, options));
  }
}
