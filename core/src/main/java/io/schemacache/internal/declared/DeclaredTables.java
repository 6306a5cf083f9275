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
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.event.TruncateTableEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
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
  private final UndescribedRows undescribed;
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

  private Consumer<TableId> fillingOldRows = table -> {};

  public DeclaredTables(
      ColumnCorrector corrections,
      DeclarationRules rules,
      Reshapings reshapings,
      TableNotes tableNotes,
      SchemaDataTypeInference inference,
      ColumnConverters delegate) {
    this.corrections = corrections;
    this.rules = rules;
    this.reshapings = reshapings;
    this.undescribed = new UndescribedRows(inference);
    this.conversions = new ValueConversions(rules, delegate);

    this.notes = new CheckpointNotes(tables, tableNotes);
  }

  public CheckpointNotes notes() {
    return notes;
  }

  /** Names who is told of each change by which the sink gives its old rows a column's value. */
  public void beforeFillingOldRows(Consumer<TableId> listener) {
    fillingOldRows = listener;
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
        apply(fitted.get(), out);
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
  void truncated(TableId table) {
    if (tables.containsKey(table)) {
      waiting.add(Truncation.of(table));
    }
  }

  /** Declares a table as the pipeline has had it, unless that has been done. */
  public void declare(TableId table, Schema stocks) {
    if (!tables.containsKey(table)) {
      create(new CreateTableEvent(table, stocks), null, waiting::add);
    }
  }

  /** Declares a table that the pipeline has been made to forget. */
  public void declareAnew(TableId table, Schema stocks) {
    notes.forget(table);
    notes.tables.setKey(TableNotes.nameOf(table), corrections.keyOf(table, stocks.primaryKeys()));
    declare(table, stocks);
  }

  /**
   * Readies the sink for all the rows of a declared table.
   *
   * @param position the adapter's note of where the log is
   */
  public void readAgain(TableId table, Schema today, boolean hasHadRows, String position) {

    if (hasHadRows && DeclarationRules.CAN_TRUNCATE && !rules.refusesChanges) {
      truncated(table);
    }
    SchemaChanges.forReread(
            requireNonNull(tables.get(table)), table, correct(table, today.getColumns()))
        .forEach(this::announce);
    notes.tables.readAgain(TableNotes.nameOf(table), position);
  }

  /**
   * Returns the layout of a whole change, or null if its table has not been declared. Throws {@link
   * Stop} if a value does not fit its declared type.
   */
  @Nullable DeclaredLayout checkedLayoutOf(Change change) {
    Struct first = requireNonNull(change.first);
    DeclaredLayout layout = layouts.get(change.table);
    if (layout == null || !layout.isFor(first.schema())) {
      layout = layOut(change, first.schema(), layout);
      if (layout == null) {
        return null;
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
    DeclaredTable declared = new DeclaredTable(table, this, rules);
    if (declared.key().stream().anyMatch(key -> columns.stream().anyMatch(key::equalsIgnoreCase))) {
      throw declared.keyChanged(Collections.emptyList());
    }
    if (!rules.announces) {
      throw Stop.at(
          table,
          columns.get(0),
          "is declared NOT NULL, but a row has NULL there. Set schema-change.enabled to true, and go on from the last checkpoint.");
    }
    announce(
        new AlterColumnTypeEvent(
            table,
            columnsOf(table).stream()
                .filter(column -> columns.contains(column.getName()))
                .collect(
                    Collectors.toMap(Column::getName, column -> column.getType().nullable()))));
  }

  /** Follows a table to a row of a new schema. Returns null if nothing declares the table. */
  private @Nullable DeclaredLayout layOut(
      Change change, org.apache.kafka.connect.data.Schema row, @Nullable DeclaredLayout last) {
    Description description = reshapings.takeDescription(row);
    Reshaping reshaping = reshapings.take(row);
    if (!tables.containsKey(change.table)) {
      // The connector cuts a name at its dot, and such rows must not become another table's.
      if (description == null
          || !change
              .table
              .getTableName()
              .equals(
                  ((Struct) change.record.value())
                      .getStruct(Envelope.FieldName.SOURCE)
                      .getString("table"))) {
        return null;
      }
      declare(change.table, description.schema());
    }
    int announced = waiting.size();
    DeclaredTable table = new DeclaredTable(change.table, this, rules);
    if (description != null) {
      description.follow(table);
    }
    DeclaredLayout layout = last;
    if (layout == null
        || reshaping != null
        || !layouts.containsKey(table.id)
        || !layout.adopts(row)) {
      if (Envelope.operationFor(change.record) == Envelope.Operation.READ || reshaping != null) {
        confirmed.add(table.id); // Such a row is no older than the declaration.
      }
      if (rules.announces && table.shape() != null) {
        undescribed.requireDeclared(table, row);
      } else {
        undescribed.follow(
            table,
            row,
            reshaping != null ? reshaping : Reshaping.unknown(),
            confirmed.contains(table.id));
      }
      layout =
          new DeclaredLayout(
              table.id,
              requireNonNull(tables.get(table.id)),
              row,
              new RowShape(table.columns(), row, rules).fields,
              conversions);
      confirmed.add(table.id);
      layouts.put(table.id, layout);
      layout
          .correctedColumns()
          .forEach(column -> table.name(column, "is written by its declared type and place"));
    }
    if (waiting.size() > announced
        && Envelope.operationFor(change.record) == Envelope.Operation.READ) {
      waitForOtherReaders(table.id);
    }
    if (corrections.recordsShowKey()) {
      UndescribedRows.requireKey(table, change.record.keySchema());
    }
    return layout;
  }

  /**
   * Each reader of a snapshot announces a change that it finds. Only the first one's event goes on
   * to the sink, and the others' rows could overtake it while it waits in a buffer. A change of
   * nothing, which the sink does not get, holds a reader's rows back until its own buffers have
   * been flushed, so two of them span a whole period of flushing.
   */
  private void waitForOtherReaders(TableId table) {
    if (rules.canRepeatChanges) {
      waiting.addAll(
          Collections.nCopies(2, new AlterColumnTypeEvent(table, Collections.emptyMap())));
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
    // A pipeline that may have heard stock's key keeps it.
    List<String> keys =
        notes
            .tables
            .keyOf(TableNotes.nameOf(table))
            .orElseGet(
                () ->
                    remembered.isPresent() || notes.beganWithStock()
                        ? before.primaryKeys()
                        : corrections.keyOf(table, before.primaryKeys()));
    Schema schema = SchemaChanges.with(before, remembered.orElse(corrected), keys);
    for (String key : keys) {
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
                  + " lenient or evolve, and go on from the same savepoint.",
              table, upgrade, DeclarationRules.BEHAVIOR_OPTION));
    }
    tables.put(table, schema);
    notes.tables.setKey(TableNotes.nameOf(table), keys);
    if (remembered.isPresent()) {
      confirmed.add(table);
    } else if (notes.followsSnapshot()) {
      heardEarlier.add(table);
    }
    noteChange(table);
    List<Column> first =
        remembered.flatMap(now -> notes.beforeLastChange(table, now)).orElse(schema.getColumns());
    Schema earliest =
        first.equals(schema.getColumns())
            ? schema
            : SchemaChanges.with(
                schema,
                first,
                keys.stream()
                    .map(key -> notes.lastChanges.oldNameOf(table, key))
                    .collect(Collectors.toList()));
    out.accept(earliest.equals(stock.getSchema()) ? stock : new CreateTableEvent(table, earliest));
    if (!earliest.equals(schema)) {
      notes.lastChanges.between(table, first, schema.getColumns()).forEach(out);
    }
    if (rules.evolves && !rules.isBatch) {
      // A pipeline that has stock's declaration applies these, and any other skips them.
      upgrade.forEach(out);
    }
  }

  List<Column> correct(TableId table, List<Column> columns) {
    if (columns.isEmpty()) {
      return columns;
    }
    List<ColumnCorrection> found = corrections.of(table, columns);
    found.forEach(correction -> name(table, correction.column, correction.explanation));
    return ColumnCorrector.apply(found, columns);
  }

  void announce(SchemaChangeEvent event) {
    heardEarlier.remove(event.tableId());
    apply(event, waiting::add);
  }

  private void apply(SchemaChangeEvent event, Consumer<Event> out) {
    TableId table = event.tableId();
    // Flink CDC 3.2 has no class for this event.
    boolean dropped = event.getType().name().equals("DROP_TABLE");
    if (dropped) {
      tables.remove(table);
      named.remove(table);
    } else {
      if (rules.canRepeatChanges) {
        notes.lastChanges.add(event, columnsOf(table), !layouts.containsKey(table));
      }
      if (event instanceof RenameColumnEvent) {
        Map<String, String> names = ((RenameColumnEvent) event).getNameMapping();
        notes.tables.setKey(
            TableNotes.nameOf(table),
            new DeclaredTable(table, this, rules)
                .key().stream()
                    .map(key -> names.getOrDefault(key, key))
                    .collect(Collectors.toList()));
      }
      Schema before = requireNonNull(tables.get(table));
      Schema after = SchemaUtils.applySchemaChangeEvent(before, event);
      tables.put(table, after);
      if (rules.isLenient) {
        KeptColumns.follow(table, before, after, notes.tables).forEach(out);
      }
    }
    if (dropped || event instanceof AddColumnEvent) {
      confirmed.remove(table);
    }
    if (SchemaChanges.fillsOldRows(event, rules)) {
      fillingOldRows.accept(table);
    }
    noteChange(table);
    out.accept(event);
  }

  private void noteChange(TableId table) {
    notes.changed();
    layouts.remove(table);
  }

  void name(TableId table, String column, @Nullable String explanation) {
    if (named.computeIfAbsent(table, key -> new TreeSet<>()).add(column) && explanation != null) {
      LOG.info("Schema Cache corrects table {}: column {} {}.", table, column, explanation);
    }
  }

  List<Column> columnsOf(TableId table) {
    return requireNonNull(tables.get(table)).getColumns();
  }

  /** Keeps a class that Flink CDC 3.2 lacks out of the outer one's verification. */
  private static final class Truncation {
    static Event of(TableId table) {
      return new TruncateTableEvent(table);
    }
  }
}
