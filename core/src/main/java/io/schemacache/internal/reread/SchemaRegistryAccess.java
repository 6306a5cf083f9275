package io.schemacache.internal.reread;

import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.Stop;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.common.event.TableId;

/**
 * The one way to the registry of a pipeline's schemas, which runs beside the enumerator. It takes
 * no second declaration of a table, and no event changes a key. So a table gets a new key only if
 * the registry has forgotten it.
 */
final class SchemaRegistryAccess {
  private SchemaRegistryAccess() {}

  static void forget(SplitEnumeratorContext<?> enumerator, Set<String> tables) {
    try {
      for (Object holder :
          Fields.read(
              checkpointCoordinatorOf(enumerator), "coordinatorsToCheckpoint", Collection.class)) {
        Object coordinator = Fields.read(holder, "coordinator", Object.class);
        if (coordinator.getClass().getSimpleName().matches("Schema(Registry|Coordinator)")) {
          Map<?, ?> declared =
              Fields.read(
                  Fields.read(coordinator, "schemaManager", Object.class),
                  "originalSchemas",
                  Map.class);
          declared.keySet().removeIf(table -> tables.contains(TableNotes.nameOf((TableId) table)));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw (Stop)
          new Stop(
                  "The tables "
                      + tables
                      + " have new keys, which a pipeline on this release of Flink cannot take up. Drop them in the sink, and start the job anew, with a snapshot and no savepoint.")
              .initCause(e);
    }
  }

  private static Object checkpointCoordinatorOf(SplitEnumeratorContext<?> enumerator)
      throws ReflectiveOperationException {
    Object context =
        Fields.read(
            Fields.read(enumerator, "operatorCoordinatorContext", Object.class),
            "context",
            Object.class);
    return Fields.read(context, "checkpointCoordinator", Object.class);
  }
}
