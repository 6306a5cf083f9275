package io.schemacache.pipeline.transform;

import static java.util.Objects.requireNonNull;

import io.schemacache.pipeline.expression.Formula;
import io.schemacache.pipeline.expression.Inputs;
import io.schemacache.pipeline.expression.Operators;
import io.schemacache.pipeline.expression.Scope;
import io.schemacache.pipeline.expression.StockLanguage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.runtime.operators.transform.PostTransformer;
import org.apache.flink.cdc.runtime.operators.transform.ProjectionColumn;
import org.apache.flink.cdc.runtime.operators.transform.TransformProjection;
import org.apache.flink.cdc.runtime.operators.transform.converter.PostTransformConverter;
import org.apache.flink.cdc.runtime.parser.TransformParser;
import org.jspecify.annotations.Nullable;

/** One rule of a transform, compiled for one table. */
final class Rule {
  private static final int FORMULA_BYTES = 4_000;

  final ColumnSet key;

  /** The source's columns that the key is made of. */
  final ColumnSet keyInputs;

  private final Projection projection;
  private final List<Computed> computed = new ArrayList<>();
  private final @Nullable Formula filter;
  private final @Nullable PostTransformConverter converter;

  Rule(TableId table, PostTransformer stock, Schema from, Schema to, StockLanguage language) {
    String text = stock.getProjection().map(TransformProjection::getProjection).orElse("*");
    Scope source = new Scope(table, from, stock.getSupportedMetadataColumns(), language);
    List<ProjectionColumn> columns = source.columnsOf(text);
    int[] sources = columns.stream().mapToInt(column -> sourceOf(column, source)).toArray();
    Map<String, SqlNode> expressions = expressionsOf(columns, source, text);
    Scope filtered = source.copy();
    for (int i = 0; i < sources.length; i++) {
      String name = columns.get(i).getColumnName();
      if (sources[i] == Projection.GIVEN) {
        Formula formula =
            source.compile(
                requireNonNull(expressions.get(name)), name, "projection `" + text + "`");
        Computed value = new Computed(i, formula, to.getColumns().get(i).getType(), language);
        computed.add(value);
        filtered.define(name, value.type, value::inJava);
      } else {
        filtered.alias(name, sources[i]);
      }
    }
    this.projection = new Projection(from, to, sources);
    this.filter =
        stock.getFilter().map(where -> compile(where.getExpression(), filtered)).orElse(null);
    this.converter = stock.getPostTransformConverter().orElse(null);
    this.key = new ColumnSet(to, to.primaryKeys());
    this.keyInputs =
        new ColumnSet(
            from,
            columns.stream()
                .filter(column -> to.primaryKeys().contains(column.getColumnName()))
                .flatMap(column -> column.getOriginalColumnNames().stream())
                .collect(Collectors.toSet()));
  }

  /** Returns the place of the column whose bytes this one has, if there is one. */
  private static int sourceOf(ProjectionColumn column, Scope source) {
    return isName(column) && !hasMap(column.getDataType())
        ? source.columnNamed(column.getOriginalColumnNames().get(0))
        : Projection.GIVEN;
  }

  /** A projection that holds only names is not parsed a second time. */
  private static Map<String, SqlNode> expressionsOf(
      List<ProjectionColumn> columns, Scope source, String text) {
    Map<String, SqlNode> expressions =
        columns.stream().allMatch(Rule::isName) ? new HashMap<>() : source.expressionsOf(text);
    columns.stream()
        .filter(Rule::isName)
        .forEach(
            column ->
                expressions.put(
                    column.getColumnName(),
                    new SqlIdentifier(column.getOriginalColumnNames().get(0), SqlParserPos.ZERO)));
    return expressions;
  }

  private static boolean isName(ProjectionColumn column) {
    return column.getScriptExpression().equals("$0");
  }

  private static Formula compile(String filter, Scope scope) {
    return scope.compile(
        TransformParser.parseFilterExpression(filter).getWhere(), null, "filter `" + filter + "`");
  }

  /** Stock's transform puts a map's entries in another order, so such a column goes its way. */
  private static boolean hasMap(DataType type) {
    return type.is(DataTypeRoot.MAP) || type.getChildren().stream().anyMatch(Rule::hasMap);
  }

  /** Returns an image of a change as this rule makes it, or null if the filter drops it. */
  @Nullable RecordData apply(
      DataChangeEvent change, boolean isAfter, long now, Projector projector) {
    Inputs inputs = new Inputs(change, isAfter, now);
    if (filter != null && !Operators.isTrue(filter.of(inputs))) {
      computed.forEach(Computed::forget);
      return null;
    }
    @Nullable Object[] given =
        computed.isEmpty() ? Projector.NONE_GIVEN : new Object[projection.sources.length];
    for (Computed column : computed) {
      given[column.place] = column.inRow(inputs);
    }
    return projector.project(change.tableId(), projection, inputs.row, given);
  }

  void emit(DataChangeEvent change, Consumer<DataChangeEvent> out) {
    if (converter == null) {
      out.accept(change);
    } else {
      converter.convert(change).ifPresent(out);
    }
  }

  long bytes() {
    return projection.bytes() + FORMULA_BYTES * (computed.size() + (filter == null ? 0L : 1L));
  }
}
