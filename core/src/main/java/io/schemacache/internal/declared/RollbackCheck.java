package io.schemacache.internal.declared;

import io.schemacache.internal.reflect.DeserializerAccess;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Stop;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;

/**
 * Refuses to run as stock from a checkpoint in which a table has a corrected declaration. The
 * pipeline keeps that one, and would read stock's rows by it.
 */
public final class RollbackCheck {
  private RollbackCheck() {}

  /** Returns a pipeline's reader with the check, and any other as it is. */
  @SuppressWarnings("unchecked")
  public static <T, S extends SourceSplit> SourceReader<T, S> around(
      SourceReader<T, S> reader, Connector connector, Callable<PipelineConnector> search) {
    DeserializerAccess emitter;
    PipelineConnector pipeline;
    try {
      emitter = new DeserializerAccess(reader);
      if (!emitter.deserializer().getClass().getName().equals(connector.deserializer())) {
        return reader;
      }
      pipeline = search.call();
    } catch (Exception | LinkageError e) {
      return reader; // Then no reader of this release has corrected a table.
    }
    return Forwarding.to(SourceReader.class, reader)
        .on(
            "addSplits",
            (arguments, call) -> {
              call.call();
              for (S split : (List<S>) arguments[0]) {
                check(split, emitter, pipeline);
              }
              return null;
            })
        .build();
  }

  private static void check(
      SourceSplit split, DeserializerAccess emitter, PipelineConnector pipeline)
      throws IOException, ReflectiveOperationException {
    Map<String, String> offset = pipeline.offsetOf(split);
    Set<TableId> ours = offset == null ? Collections.emptySet() : CheckpointNotes.tablesIn(offset);
    if (ours.isEmpty()) {
      return;
    }
    Map<TableId, List<Column>> stocks = new HashMap<>();
    for (Object each : emitter.declarations()) {
      stocks.put(
          ((CreateTableEvent) each).tableId(), ((CreateTableEvent) each).getSchema().getColumns());
    }
    stocks.putAll(pipeline.tablesOf(split));
    stocks.keySet().retainAll(ours);
    Map<String, Set<String>> corrected = new TreeMap<>();
    stocks.forEach(
        (table, columns) ->
            pipeline
                .of(table, columns)
                .forEach(
                    correction ->
                        corrected
                            .computeIfAbsent(table.toString(), key -> new TreeSet<>())
                            .add(correction.column)));
    if (!corrected.isEmpty()) {
      throw new Stop(
          "schema-cache.enabled is false, but the savepoint has corrected declarations of these columns, by which stock's rows cannot be read: "
              + corrected
              + ". Take that option out, and go on from the same savepoint. To run as stock, start the job anew, with a snapshot and no savepoint.");
    }
  }
}
