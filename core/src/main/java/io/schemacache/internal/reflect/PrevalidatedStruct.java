package io.schemacache.internal.reflect;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * A struct whose maker vouches for every value, so that putting it into an envelope does not check
 * them all again. It equals no plain {@link Struct}, so it must never reach a user's code.
 */
public final class PrevalidatedStruct extends Struct {
  public PrevalidatedStruct(Schema schema) {
    super(schema);
  }

  @Override
  public void validate() {}
}
