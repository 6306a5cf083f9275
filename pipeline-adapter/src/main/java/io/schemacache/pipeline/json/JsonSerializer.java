package io.schemacache.pipeline.json;

import io.schemacache.internal.fix.Fixes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineFix;
import io.schemacache.pipeline.stage.SinkPart;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * What our serializers share: each stands in front of one of stock's, which keeps the schemas and
 * takes what is not planned.
 */
public abstract class JsonSerializer implements JsonFormat, SinkPart {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final CacheOptions options;
  private final int serializers;
  private final PipelineFix[] fixes;
  private transient @Nullable JsonSink plans;

  /** Takes its name in messages, the number of serializers that its sink has, and its own fixes. */
  protected JsonSerializer(
      String name, CacheOptions options, int serializers, PipelineFix... fixes) {
    this.name = name;
    this.options = options;
    this.serializers = serializers;
    this.fixes = fixes;
  }

  @Override
  public void start(MetricGroup metrics, String remarks) {
    Fixes report = new Fixes();
    Stream.concat(Stream.of(PipelineFix.BINARY_KEY), Stream.of(fixes))
        .forEach(fix -> report.turnOn(fix, () -> this));
    plans().open(metrics, remarks + report.describe());
  }

  protected final JsonSink plans() {
    if (plans == null) {
      plans = new JsonSink(this, name, options, serializers);
    }
    return plans;
  }

  /**
   * Returns a table's schema from a field of stock's, which maps tables to schemas or to their
   * holders.
   */
  protected static @Nullable Schema schemaIn(Object stock, String field, TableId table)
      throws ReflectiveOperationException {
    Object known = Fields.read(stock, field, Map.class).get(table);
    return known == null || known instanceof Schema
        ? (Schema) known
        : Fields.read(known, "schema", Schema.class);
  }
}
