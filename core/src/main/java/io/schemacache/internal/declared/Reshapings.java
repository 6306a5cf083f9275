package io.schemacache.internal.declared;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes each {@link Reshaping} and {@link Description} from the log's thread to the task's. It goes
 * with the very schema of the new shape's rows, and so arrives in its place in the log.
 */
public final class Reshapings {
  private final Map<Schema, Reshaping> byRow =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).<Schema, Reshaping>build().asMap();

  private final Map<Schema, Description> descriptions =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).<Schema, Description>build().asMap();

  public void put(Schema row, Description description) {
    descriptions.put(row, description);
  }

  @Nullable Description takeDescription(Schema row) {
    return descriptions.isEmpty() ? null : descriptions.remove(row);
  }

  public void put(Schema row, Reshaping reshaping) {
    byRow.put(row, reshaping);
  }

  @Nullable Reshaping take(Schema row) {
    Reshaping reshaping = byRow.isEmpty() ? null : byRow.remove(row);
    if (reshaping != null) {
      reshaping.taken = true;
    }
    return reshaping;
  }
}
