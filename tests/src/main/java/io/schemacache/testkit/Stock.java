package io.schemacache.testkit;

import io.schemacache.mysql.CachingDeserializer;
import java.util.Map;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;

/** The most real bare deserializer that the class path has. */
public final class Stock {
  private static final String OFFICIAL =
      "org.apache.flink.cdc.connectors.mysql.source.MySqlEventDeserializer";

  private Stock() {}

  public static boolean isOfficial() {
    return Stock.class.getClassLoader().getResource(OFFICIAL.replace('.', '/') + ".class") != null;
  }

  public static DebeziumEventDeserializationSchema create(DebeziumChangelogMode mode) {
    if (!isOfficial()) {
      return new StandInDeserializer(new GeometryAsText(), mode);
    }
    try {
      return Class.forName(OFFICIAL)
          .asSubclass(DebeziumEventDeserializationSchema.class)
          .getConstructor(DebeziumChangelogMode.class, boolean.class)
          .newInstance(mode, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Expected the constructor of the 3.2.0 connector", e);
    }
  }

  /**
   * Starts a decorator. The stand-in's inference needs the declaration; the official one must not.
   */
  public static CachingDeserializer.Builder decorate(DebeziumEventDeserializationSchema delegate) {
    return CachingDeserializer.builder(delegate).inferenceIgnoresValues(!isOfficial());
  }

  /**
   * Returns the base class's static map, which binds each row type to the first instance that saw
   * it.
   */
  public static Map<?, ?> staticConverters() {
    try {
      java.lang.reflect.Field field =
          DebeziumEventDeserializationSchema.class.getDeclaredField("CONVERTERS");
      field.setAccessible(true);
      return (Map<?, ?>) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Expected a static converter map", e);
    }
  }
}
