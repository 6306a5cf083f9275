package io.schemacache.postgres.fix.shape;

import static java.util.Objects.requireNonNull;

import io.schemacache.internal.declared.DeclaredTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.jspecify.annotations.Nullable;

/** The way from a table's declaration to the shape that some of its rows have. Used once. */
final class Migration {
  private final DeclaredTable table;
  private final RowsShape rows;
  private final @Nullable CatalogTable catalog;
  private final @Nullable Shape noted;

  /** The columns that were known before, if their numbers are, and then the rows' own. */
  private List<Attribute> before = Collections.emptyList();

  private List<Attribute> after;

  /**
   * Whether the declaration is older than the noted shape, so that its columns' numbers had to be
   * guessed.
   */
  private boolean guessed;

  Migration(DeclaredTable table, RowsShape rows) {
    String shape = table.shape();
    this.table = table;
    this.rows = rows;
    this.catalog = rows.catalog;
    this.noted = shape == null || !table.rules.announces ? null : Shape.parse(shape);
    this.after = rows.columns;
  }

  void follow() {
    boolean replaced = noted != null && noted.oid != rows.oid;
    boolean byNumber = number(replaced);
    Map<String, Attribute> successors = new HashMap<>();
    for (Column column : table.columns()) {
      Optional<Integer> number =
          byNumber ? previous(column.getName()).map(old -> old.number) : Optional.empty();
      after.stream()
          .filter(
              now ->
                  number.map(old -> old == now.number).orElse(now.name.equals(column.getName()))
                      && rows.isWanted(now.name))
          .forEach(now -> successors.put(column.getName(), now));
    }
    requireKey(successors);
    if (!table.rules.announces) {
      table.setShape(null);
      return;
    }
    if (replaced && catalog != null && catalog.hasFirstName) {
      table.truncate();
    } else if (replaced) {
      table.markStale("another table has taken its name");
    }
    boolean rewritten = !replaced && noted != null && catalog != null && noted.file != catalog.file;
    int rewrittenUpTo =
        catalog == null || replaced
            ? 0
            : rewritten || noted == null ? catalog.attributes.lastKey() : noted.rewrittenUpTo;
    announce(successors, replaced, rewrittenUpTo);
    if (rewritten) {
      markRewrittenColumns();
    }
    table.setShape(
        new Shape(
                rows.oid,
                catalog == null ? 0 : catalog.file,
                rewrittenUpTo,
                OptionalInt.empty(),
                after)
            .toString());
  }

  /**
   * Numbers the rows' columns, and returns whether the declared ones have numbers of the same
   * table.
   */
  private boolean number(boolean replaced) {
    if (catalog == null) {
      return false;
    }
    Collection<Attribute> today = catalog.attributes.values();
    List<String> declared =
        table.columns().stream().map(Column::getName).collect(Collectors.toList());
    Optional<List<Attribute>> known = Optional.empty();
    if (!replaced && table.rules.announces) {
      guessed = noted == null || !describes(noted, declared);
      known =
          !guessed
              ? Optional.of(requireNonNull(noted).columns)
              : ColumnNumbers.of(
                  declared.stream()
                      .map(name -> new Attribute(name, 0, 0))
                      .collect(Collectors.toList()),
                  Collections.emptyList(),
                  today,
                  noted == null ? OptionalInt.empty() : noted.since);
    }
    Optional<List<Attribute>> numbered =
        known.flatMap(columns -> ColumnNumbers.of(rows.columns, columns, today, rows.horizon));
    if (known.isPresent() && !numbered.isPresent() && !rows.followsStock) {
      throw table.changedInSnapshot();
    }
    before = numbered.isPresent() ? known.get() : before;
    after =
        numbered.orElseGet(
            () ->
                ColumnNumbers.of(rows.columns, Collections.emptyList(), today, rows.horizon)
                    .orElse(rows.columns));
    return numbered.isPresent();
  }

  private boolean describes(Shape shape, List<String> declared) {
    return shape.columns.stream()
            .map(column -> column.name)
            .collect(Collectors.toSet())
            .containsAll(declared)
        && shape.columns.stream()
            .allMatch(
                column ->
                    column.number > 0
                        && (declared.contains(column.name)
                            || !today(column).map(now -> now.required).orElse(false)));
  }

  /** The log does not show a key, so this stops as soon as the catalog has another. */
  private void requireKey(Map<String, Attribute> successors) {
    // Without schema changes, a key's column that has been renamed stops the job as any other does.
    if (catalog == null
        || table.key().isEmpty()
        || (!table.rules.announces && !successors.keySet().containsAll(table.key()))) {
      return;
    }
    Set<Integer> numbers =
        table.key().stream()
            .map(
                name ->
                    successors.containsKey(name) ? requireNonNull(successors.get(name)).number : -1)
            .collect(Collectors.toSet());
    if (!numbers.contains(0) && !catalog.hasKey(numbers)) {
      throw table.keyChanged(catalog.keyNames());
    }
  }

  /** Gives the events in the order in which 3.6 gives its own. */
  private void announce(Map<String, Attribute> successors, boolean replaced, int rewrittenUpTo) {
    List<Attribute> added = new ArrayList<>(after);
    added.removeAll(successors.values());
    Map<String, String> setAside = new HashMap<>();
    for (Column column : inFreeOrder(successors, setAside)) {
      String name = column.getName();
      Attribute now = successors.get(name);
      if (now == null && table.rules.isLenient && added.removeIf(each -> each.name.equals(name))) {
        // A lenient pipeline keeps the old column, and would then have two of one name.
        table.markStale("column " + name + " was dropped and added again");
        retype(column, name, true);
      } else if (now == null) {
        table.announce(new DropColumnEvent(table.id, Collections.singletonList(name)));
      } else {
        if (!now.name.equals(name)) {
          rename(setAside.getOrDefault(name, name), now.name);
        }
        retype(column, now.name, replaced || !previous(name).filter(now::hasTypeOf).isPresent());
        doubt(now);
      }
    }
    added.stream()
        .filter(column -> rows.isWanted(column.name) && !(rows.isChunk && column.generated))
        .forEach(column -> add(column, replaced, rewrittenUpTo));
  }

  /**
   * Returns the declared columns so that none is renamed before its new name is free. Of those that
   * have swapped names, one is given a passing name first.
   */
  private List<Column> inFreeOrder(
      Map<String, Attribute> successors, Map<String, String> setAside) {
    List<Column> waiting = new ArrayList<>(table.columns());
    Set<String> taken = waiting.stream().map(Column::getName).collect(Collectors.toSet());
    List<Column> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Optional<Column> free =
          waiting.stream()
              .filter(
                  column -> {
                    Attribute now = successors.get(column.getName());
                    return now == null
                        || now.name.equals(column.getName())
                        || !taken.contains(now.name);
                  })
              .findFirst();
      String name = free.orElse(waiting.get(0)).getName();
      taken.remove(name);
      if (free.isPresent()) {
        waiting.remove(free.get());
        ordered.add(free.get());
      } else {
        setAside.put(name, name + "__renamed");
        rename(name, name + "__renamed");
      }
    }
    return ordered;
  }

  private void rename(String from, String to) {
    table.announce(new RenameColumnEvent(table.id, Collections.singletonMap(from, to)));
  }

  private void retype(Column column, String name, boolean mayDiffer) {
    if (table.rules.ignoresChanges) {
      return; // The pipeline would cast each value back to the old type, which gives NULL.
    }
    DataType old = column.getType();
    DataType type = rows.trueTypeOf(name);
    Optional<Boolean> nullable =
        after.stream()
            .filter(now -> now.name.equals(name))
            .findFirst()
            .flatMap(this::today)
            .filter(now -> !now.dropped)
            .map(now -> !now.notNull);
    // A declaration can be older than the first shape that was noted.
    boolean differs =
        mayDiffer
            || (old.is(DataTypeFamily.INTEGER_NUMERIC) && type.is(DataTypeFamily.INTEGER_NUMERIC));
    type =
        (differs ? type : old)
            .copy(
                rows.followsStock
                    ? nullable.orElse(old.isNullable())
                    : old.isNullable() || nullable.orElse(false));
    if (!type.equals(old)) {
      table.announce(new AlterColumnTypeEvent(table.id, Collections.singletonMap(name, type)));
    }
  }

  private void add(Attribute attribute, boolean replaced, int rewrittenUpTo) {
    for (Column column :
        table.correct(Collections.singletonList(rows.columnNamed(attribute.name)))) {
      Attribute today = today(attribute).orElse(attribute);
      boolean mayBeLost =
          today.oldRowsValue == null
              && attribute.number <= rewrittenUpTo
              && (today.filled || today.notNull);
      String text =
          mayBeLost
              ? OldRowsValue.constantIn(column.getDefaultValueExpression())
              : today.oldRowsValue;
      String value =
          text == null ? null : OldRowsValue.asDefault(text, column.getType(), rows.zone);
      boolean wasLeftOut =
          before.stream()
                  .anyMatch(
                      old ->
                          old.number > attribute.number
                              || (old.number == attribute.number && !rows.isChunk))
              || (guessed
                  && noted != null
                  && noted.since.isPresent()
                  && today.wasChangedBy(noted.since));
      if (wasLeftOut) {
        table.markStale("the job has left column " + attribute.name + " out before");
      } else if (!replaced && !rows.isChunk && (mayBeLost || (text != null && value == null))) {
        table.markStale(
            "the log does not have the values that the new column "
                + attribute.name
                + " has given them");
      }
      table.announce(
          new AddColumnEvent(
              table.id,
              Collections.singletonList(
                  AddColumnEvent.last(
                      Column.physicalColumn(
                          attribute.name,
                          value != null || rows.followsStock
                              ? column.getType()
                              : column.getType().nullable(),
                          column.getComment(),
                          value)))));
    }
  }

  /** A transaction that began before a column was dropped and added again looks older than that. */
  private void doubt(Attribute now) {
    if (rows.isRepeated
        && catalog != null
        && today(now).filter(column -> column.dropped).isPresent()
        && catalog.living().stream().anyMatch(column -> column.name.equals(now.name))) {
      table.markStale("column " + now.name + " may have been dropped and added again");
    }
  }

  /** ALTER COLUMN … TYPE … USING can change every value, even if the type stays. */
  private void markRewrittenColumns() {
    for (Attribute old : requireNonNull(noted).columns) {
      today(old)
          .filter(
              now ->
                  !now.dropped
                      && now.changedBy != old.changedBy
                      && (now.name.equals(old.name) || now.type != old.type)
                      && rows.isWanted(now.name))
          .ifPresent(
              now ->
                  table.markStale("the table was rewritten, and column " + now.name + " changed"));
    }
  }

  private Optional<Attribute> previous(String name) {
    return before.stream().filter(old -> old.name.equals(name)).findFirst();
  }

  private Optional<Attribute> today(Attribute column) {
    return Optional.ofNullable(catalog == null ? null : catalog.attributes.get(column.number));
  }
}
