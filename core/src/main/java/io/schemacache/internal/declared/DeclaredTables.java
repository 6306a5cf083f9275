package io.schemacache.internal.declared;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.schemacache.internal.output.event.Change;
import io.schemacache.internal.output.event.row.ColumnConverters;
import io.schemacache.internal.runtime.Stop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.event.TruncateTableEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables as one reader has declared them to the pipeline. It corrects the declarations that
 * stock makes, announces what a row shows and stock has not said, and plans each row by the result.
 * For the task's thread.
 */
public final class DeclaredTables {

  private static final Logger LOG = LoggerFactory.getLogger(DeclaredTables.class);

  private final ColumnCorrector corrections;
  private final DeclarationRules rules;
  private final Reshapings reshapings;
  private final SchemaDataTypeInference inference;
  private final ValueConversions conversions;

  private final Map<TableId, Schema> tables = new HashMap<>();

  /** The tables whose declaration a row has matched, so that no later row is older than it. */
  private final Set<TableId> confirmed = new HashSet<>();

  /** The tables of which the pipeline may have heard an older shape in the snapshot. */
  private final Set<TableId> heardEarlier = new HashSet<>();

  /** The events that must come before the next one. */
  private final List<Event> waiting = new ArrayList<>();

  /** The corrected columns that the log has named, by table. */
  private final Map<TableId, Set<String>> named = new HashMap<>();

  private final CheckpointNotes notes;

  /** The layout of each table's latest rows. */
  private final Map<TableId, DeclaredLayout> layouts = new HashMap<>();

  public DeclaredTables(
      ColumnCorrector corrections,
      DeclarationRules rules,
      Reshapings reshapings,
      SchemaDataTypeInference inference,
      ColumnConverters delegate) {
    this.corrections = corrections;
    this.rules = rules;
    this.reshapings = reshapings;
    this.inference = inference;
    this.conversions = new ValueConversions(rules, delegate);

    this.notes = new CheckpointNotes(tables);
  }

  public CheckpointNotes notes() {
    return notes;
  }

  /** Returns the columns of each table that stock would declare or write otherwise. */
  public Map<TableId, Set<String>> correctedColumns() {
    return Collections.unmodifiableMap(named);
  }

  /** Emits what stands for one of stock's schema events. */
  public void pass(SchemaChangeEvent stock, Consumer<Event> out) {
    Schema known = tables.get(stock.tableId());
    if (stock instanceof CreateTableEvent) {
      create((CreateTableEvent) stock, known, out);
    } else if (known == null) {
      out.accept(stock);
    } else {
      Optional<SchemaChangeEvent> fitted =
          SchemaChanges.fitted(stock, known, columns -> correct(stock.tableId(), columns));
      if (fitted.isPresent()) {
        apply(fitted.get());
        out.accept(fitted.get());
      } else if (heardEarlier.contains(stock.tableId()) && !named.containsKey(stock.tableId())) {
        out.accept(stock); // Our declaration has this change already, but the pipeline's may not.
      }
    }
  }

  /** Emits the events that rows have called for. */
  public void flush(Consumer<Event> out) {
    if (!waiting.isEmpty()) {
      waiting.forEach(out);
      waiting.clear();
    }
  }

  /** Stock drops the record of a TRUNCATE, even if the user has asked Debezium for it. */
  public void truncated(TableId table) {
    waiting.add(new TruncateTableEvent(table));
  }

  /**
   * Returns the layout of a whole change, or null if its table has not been declared. Throws {@link
   * Stop} if a value does not fit its declared type.
   */
  @Nullable DeclaredLayout checkedLayoutOf(Change change) {
    Struct first = requireNonNull(change.first);
    DeclaredLayout layout = layouts.get(change.table);
    if (layout == null || !layout.isFor(first.schema())) {
      if (!tables.containsKey(change.table)) {
        return null;
      }
      Reshaping reshaping = reshapings.take(first.schema());
      if (layout == null || reshaping != null || !layout.adopts(first.schema())) {
        layout = layOut(change, first.schema(), reshaping);
      }
    }
    List<String> nulls = layout.unexpectedNulls(first);
    nulls =
        nulls.isEmpty() && change.second != null ? layout.unexpectedNulls(change.second) : nulls;
    if (!nulls.isEmpty()) {
      admitNulls(change.table, nulls);
      return checkedLayoutOf(change);
    }
    layout.check(first);
    if (change.second != null) {
      layout.check(change.second);
    }
    return layout;
  }

  /** Announces that some columns may be NULL, unless the source gives no schema changes. */
  private void admitNulls(TableId table, List<String> columns) {
    if (!rules.announces) {
      throw Stop.at(
          table,
          columns.get(0),
          "is declared NOT NULL, but a row has NULL there. Set schema-change.enabled to true, and go on from the last checkpoint. Postgres's source has that option from Flink CDC 3.6.");
    }
    announce(
        new AlterColumnTypeEvent(
            table,
            columnsOf(table).stream()
                .filter(column -> columns.contains(column.getName()))
                .collect(
                    Collectors.toMap(Column::getName, column -> column.getType().nullable()))));
  }

  private DeclaredLayout layOut(
      Change change, org.apache.kafka.connect.data.Schema row, @Nullable Reshaping reshaping) {
    TableId table = change.table;
    if (Envelope.operationFor(change.record) == Envelope.Operation.READ || reshaping != null) {
      confirmed.add(table); // Such a row is no older than the declaration.
    }
    follow(table, row, reshaping != null ? reshaping : Reshaping.unknown());
    DeclaredLayout layout =
        new DeclaredLayout(
            table,
            requireNonNull(tables.get(table)),
            row,
            new RowShape(columnsOf(table), row, rules).fields,
            conversions);
    confirmed.add(table);
    layouts.put(table, layout);
    layout
        .correctedColumns()
        .forEach(column -> name(table, column, "is written by its declared type and place"));
    return layout;
  }

  /** A table can change with no event, as when another is renamed to it. */
  private void follow(
      TableId table, org.apache.kafka.connect.data.Schema row, Reshaping reshaping) {
    Map<String, String> renamed = new RowShape(columnsOf(table), row, rules).renamed(reshaping);
    if (rules.announces && !renamed.isEmpty()) {
      announce(new RenameColumnEvent(table, renamed));
    }
    RowShape shape = new RowShape(columnsOf(table), row, rules);
    List<Column> added = correct(table, shape.added(inference, reshaping));
    if (!rules.announces) {
      added.forEach(
          column ->
              name(
                  table,
                  column.getName(),
                  "is left out, because it is new and the source gives no schema changes"));
      return;
    }
    if (confirmed.contains(table) && !shape.missing().isEmpty()) {
      refuseToGuess(table, shape.missing(), added, reshaping);
      announce(new DropColumnEvent(table, shape.missing()));
    }
    if (!added.isEmpty()) {
      announce(
          new AddColumnEvent(
              table,
              added.stream()
                  .map(AddColumnEvent.ColumnWithPosition::new)
                  .collect(Collectors.toList())));
      added.forEach(column -> name(table, column.getName(), "is announced, because rows have it"));
    }
    Map<String, DataType> widened = reshaping.widened(columnsOf(table));
    shape
        .widened(inference)
        .forEach(
            (column, type) ->
                widened.merge(column, type, (other, same) -> type.copy(other.isNullable())));
    if (!widened.isEmpty()) {
      announce(new AlterColumnTypeEvent(table, widened));
      widened.forEach((column, type) -> name(table, column, "is announced as " + type));
    }
  }

  /** Taking a rename for a drop would have the sink drop the column's data. */
  private static void refuseToGuess(
      TableId table, List<String> lost, List<Column> added, Reshaping reshaping) {
    List<String> gained = added.stream().map(Column::getName).collect(Collectors.toList());
    if (!reshaping.explains(lost) && !reshaping.explains(gained)) {
      throw new Stop(
          String.format(
              "Table %s has lost the columns %s and gained %s, and no statement says whether that is a rename. Give the sink's table the new columns, and%s",
              table, lost, gained, DeclaredLayout.START_ANEW));
    }
  }

  /** A pipeline keeps the first declaration of a table that it hears, even across a restore. */
  private void create(CreateTableEvent stock, @Nullable Schema known, Consumer<Event> out) {
    TableId table = stock.tableId();
    if (known != null) {
      out.accept(known.equals(stock.getSchema()) ? stock : new CreateTableEvent(table, known));
      return;
    }

    Schema before = notes.asStockHadIt(table, stock.getSchema());
    List<Column> corrected = correct(table, before.getColumns());
    Optional<List<Column>> remembered = notes.take(table, corrected);
    Schema schema = before.copy(remembered.orElse(corrected));
    for (String key : schema.primaryKeys()) {
      if (!schema.getColumn(key).isPresent() && !corrected.equals(before.getColumns())) {
        throw Stop.at(
            table,
            key,
            "is a part of its key, but is excluded or not in the log. Take it in, or leave the table out.");
      }
    }
    List<SchemaChangeEvent> upgrade =
        remembered.isPresent()
            ? Collections.emptyList()
            : SchemaChanges.between(table, before.getColumns(), corrected);
    if (!upgrade.isEmpty() && !rules.evolves && notes.beganWithStock()) {
      throw new Stop(
          String.format(
              "The savepoint has stock's declaration of table %s, which is wrong: it needs %s. With this"
                  + " %s, the sink would keep it, and get NULLs or shifted times. Set that option to"
                  + " lenient or evolve, or%s",
              table, upgrade, DeclarationRules.BEHAVIOR_OPTION, DeclaredLayout.START_ANEW));
    }
    tables.put(table, schema);
    if (remembered.isPresent()) {
      confirmed.add(table);
    } else if (notes.followsSnapshot()) {
      heardEarlier.add(table);
    }
    noteChange(table);
    List<Column> first =
        remembered.flatMap(now -> notes.beforeLastChange(table, now)).orElse(schema.getColumns());
    out.accept(
        first.equals(stock.getSchema().getColumns())
            ? stock
            : new CreateTableEvent(table, SchemaChanges.withColumns(schema, first)));
    // A pipeline that has kept this change skips it.
    SchemaChanges.inOneStep(table, first, schema.getColumns()).ifPresent(out);
    if (rules.evolves && !rules.isBatch) {
      // A pipeline that has stock's declaration applies these, and any other skips them.
      upgrade.forEach(out);
    }
  }

  private List<Column> correct(TableId table, List<Column> columns) {
    if (columns.isEmpty()) {
      return columns;
    }
    List<ColumnCorrection> found = corrections.of(table, columns);
    found.forEach(correction -> name(table, correction.column, correction.explanation));
    return ColumnCorrector.apply(found, columns);
  }

  private void announce(SchemaChangeEvent event) {
    heardEarlier.remove(event.tableId());
    apply(event);
    waiting.add(event);
  }

  private void apply(SchemaChangeEvent event) {
    TableId table = event.tableId();
    // Flink CDC 3.2 has no class for this event.
    boolean dropped = event.getType().name().equals("DROP_TABLE");
    if (dropped) {
      tables.remove(table);
      named.remove(table);
    } else {
      if (rules.canRepeatChanges) {
        notes.changing(table, columnsOf(table));
      }
      tables.put(table, SchemaUtils.applySchemaChangeEvent(tables.get(table), event));
    }
    if (dropped || event instanceof AddColumnEvent) {
      confirmed.remove(table);
    }
    noteChange(table);
  }

  private void noteChange(TableId table) {
    notes.changed();
    layouts.remove(table);
  }

  private void name(TableId table, String column, @Nullable String explanation) {
    if (named.computeIfAbsent(table, key -> new TreeSet<>()).add(column) && explanation != null) {
      LOG.info("Schema Cache corrects table {}: column {} {}.", table, column, explanation);
    }
  }

  private List<Column> columnsOf(TableId table) {
    return requireNonNull(tables.get(table)).getColumns();
  }
}
