package io.schemacache.testkit;

import java.util.Arrays;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** Prints geometry by content, so that two jobs agree on it. */
public class GeometryDeserializer extends StandInDeserializer {
  private static final long serialVersionUID = 1L;

  public GeometryDeserializer() {
    super(new GeometryAsText(), DebeziumChangelogMode.ALL);
  }

  @Override
  protected Object convertToString(Object value, Schema schema) {
    return super.convertToString(
        value instanceof Struct geometry ? Arrays.toString(geometry.getBytes("wkb")) : value,
        schema);
  }
}
