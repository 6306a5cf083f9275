package io.schemacache.testkit;

import io.schemacache.SchemaWeigher;
import org.apache.kafka.connect.data.Schema;

/** Weighs a text by its length. A stored cache names this class, so it must stay where it is. */
public final class LengthWeigher implements SchemaWeigher<String> {
  private static final long serialVersionUID = 1L;

  @Override
  public int weigh(Schema schema, String value) {
    return value.length();
  }
}
