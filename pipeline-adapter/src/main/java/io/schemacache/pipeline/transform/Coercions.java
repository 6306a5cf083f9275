package io.schemacache.pipeline.transform;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.pipeline.stage.TablePlans;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.utils.SchemaMergingUtils;
import org.apache.flink.cdc.runtime.operators.schema.common.SchemaDerivator;
import org.jspecify.annotations.Nullable;

/**
 * Stock's derivator of schemas, with a {@link Coercion} for each way from a source table to a sink
 * table.
 */
final class Coercions extends SchemaDerivator {
  final Projector projector;
  private final TablePlans<Coercion> plans;
  private final boolean toleratesLosses;
  private final Method converter =
      Fields.method(
          SchemaMergingUtils.class,
          "coerceObject",
          String.class,
          Object.class,
          DataType.class,
          DataType.class);

  /**
   * For each source table, today's name of each column that has been renamed in this run, by its
   * first.
   */
  private final Map<TableId, Map<String, String>> renamed = new HashMap<>();

  private @Nullable TableId source;
  private @Nullable Coercion last;

  Coercions(CacheOptions options, boolean toleratesLosses) throws NoSuchMethodException {
    this.plans = new TablePlans<>(options, 1);
    this.projector = new Projector(options, "coercion", plans);
    this.toleratesLosses = toleratesLosses;
  }

  /** Takes each event before the operator does, which only tells a derivator the sink's table. */
  void see(ChangeEvent event) {
    source = event.tableId();
    if (event instanceof RenameColumnEvent) {
      Map<String, String> now = ((RenameColumnEvent) event).getNameMapping();
      Map<String, String> names = renamed.computeIfAbsent(source, table -> new HashMap<>());
      names.replaceAll((first, latest) -> now.getOrDefault(latest, latest));
      now.forEach(names::putIfAbsent);
    }
  }

  @Override
  public Optional<DataChangeEvent> coerceDataRecord(
      String zone, DataChangeEvent change, Schema from, @Nullable Schema to) {
    if (to == null) {
      return Optional.empty();
    }
    if (last == null || !last.isFor(from, to)) {
      List<TableId> way = Arrays.asList(source, change.tableId());
      last = plans.find(way);
      if (last == null || !last.isFor(from, to)) {
        last =
            plans.put(
                way, new Coercion(from, to, renamed.getOrDefault(source, Collections.emptyMap())));
      }
    }
    return Optional.of(
        DataChangeEvent.projectRecords(
            change,
            coerce(last, change, change.before(), zone),
            coerce(last, change, change.after(), zone)));
  }

  private @Nullable RecordData coerce(
      Coercion plan, DataChangeEvent change, @Nullable RecordData row, String zone) {
    if (row == null) {
      return null;
    }
    @Nullable Object[] given =
        plan.projection.keepsTheRow
            ? Projector.NONE_GIVEN
            : new Object[plan.projection.sources.length];
    for (Coercion.Converted column : plan.converted) {
      Object value = column.getter.getFieldOrNull(row);
      given[column.place] = value == null ? null : convert(change.tableId(), column, value, zone);
    }
    return projector.project(change.tableId(), plan.projection, row, given);
  }

  private @Nullable Object convert(
      TableId table, Coercion.Converted column, Object value, String zone) {
    Object converted;
    try {
      converted = Forwarding.invoke(converter, this, zone, value, column.from, column.to.getType());
    } catch (IllegalArgumentException e) {
      converted = null;
    }
    if (converted == null && !toleratesLosses) {
      throw Stop.at(
          table,
          column.to.getName(),
          String.format(
              "is %s in the sink, which cannot take a row's %s. Let the sink change a column's type, or CAST the column to the sink's type in a transform. To have NULL there instead, set schema.change.behavior to try_evolve. Then go on from the last checkpoint.",
              column.to.getType(), column.from));
    }
    return converted;
  }
}
