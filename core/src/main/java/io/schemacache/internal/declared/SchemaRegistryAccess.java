package io.schemacache.internal.declared;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.slf4j.LoggerFactory;

/**
 * The one way to the registry of a pipeline's schemas, which runs beside the source's enumerator.
 */
public final class SchemaRegistryAccess {
  /**
   * An enumerator has had a way to the job's other coordinators since Flink 1.19, which added it
   * for this method.
   */
  static final boolean IS_OPEN =
      Stream.of(SplitEnumeratorContext.class.getMethods())
          .anyMatch(method -> method.getName().equals("setIsProcessingBacklog"));

  private SchemaRegistryAccess() {}

  /**
   * The registry takes no second declaration of a table, and no event changes a key. So a table
   * gets a new key only if the registry has forgotten it.
   */
  public static void forget(SplitEnumeratorContext<?> enumerator, Set<String> tables) {
    try {
      for (Object registry : registries(enumerator, "Schema(Registry|Coordinator)")) {
        Map<?, ?> declared = Fields.read(managerOf(registry), "originalSchemas", Map.class);
        declared.keySet().removeIf(table -> tables.contains(TableNotes.nameOf((TableId) table)));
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

  /** Does the registry's part for {@link KeptColumns}, in a lenient pipeline. */
  public static void addNoColumnTwice(SplitEnumeratorContext<?> enumerator, CacheOptions options) {
    if (!IS_OPEN || !DeclarationRules.isLenient(options)) {
      return;
    }
    try {
      for (Object registry : registries(enumerator, "SchemaCoordinator")) {
        MetadataApplier sink = Fields.read(registry, "metadataApplier", MetadataApplier.class);
        // The registry outlives an enumerator, so it may have the last one's interceptor.
        Fields.write(
            registry,
            "metadataApplier",
            Forwarding.to(MetadataApplier.class, Forwarding.targetOf(sink))
                .on(
                    "applySchemaChange",
                    (arguments, call) -> isNeeded(arguments[0], registry) ? call.call() : null)
                .build());
      }
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(SchemaRegistryAccess.class)
          .info(
              "Schema Cache cannot reach this pipeline's registry of schemas, so a dropped column's name cannot come back ({}).",
              e.toString());
    }
  }

  /**
   * The registry goes on with the event that it has given to the sink, so that is changed in place.
   */
  private static boolean isNeeded(Object event, Object registry)
      throws ReflectiveOperationException {
    if (!(event instanceof AddColumnEvent)) {
      return true;
    }
    AddColumnEvent add = (AddColumnEvent) event;
    Object manager = managerOf(registry);
    ((Optional<?>)
            Fields.method(manager.getClass(), "getLatestEvolvedSchema", TableId.class)
                .invoke(manager, add.tableId()))
        .ifPresent(sinks -> KeptColumns.leaveOut(add, (Schema) sinks));
    return !add.getAddedColumns().isEmpty();
  }

  private static Object managerOf(Object registry) throws ReflectiveOperationException {
    return Fields.read(registry, "schemaManager", Object.class);
  }

  private static List<Object> registries(SplitEnumeratorContext<?> enumerator, String className)
      throws ReflectiveOperationException {
    Object context =
        Fields.read(
            Fields.read(enumerator, "operatorCoordinatorContext", Object.class),
            "context",
            Object.class);
    List<Object> found = new ArrayList<>();
    for (Object holder :
        Fields.read(
            Fields.read(context, "checkpointCoordinator", Object.class),
            "coordinatorsToCheckpoint",
            Collection.class)) {
      Object coordinator = Fields.read(holder, "coordinator", Object.class);
      if (coordinator.getClass().getSimpleName().matches(className)) {
        found.add(coordinator);
      }
    }
    return found;
  }
}
