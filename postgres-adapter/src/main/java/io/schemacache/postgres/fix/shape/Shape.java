package io.schemacache.postgres.fix.shape;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * What a pipeline has last seen of a table, beyond its declaration. Its text is a stored format.
 */
final class Shape {
  //   <oid> <file> <rewritten up to> <since, or ->        and then, after a zero character, for
  // each column:
  //   <number> <type> <modifier> <changed by> <name>
  final int oid;
  final long file;

  /**
   * The highest column that the table had when it was last found rewritten. A rewrite loses the old
   * rows' value of a new column.
   */
  final int rewrittenUpTo;

  /**
   * The log's transaction when the columns were first taken from the catalog, until a row has
   * confirmed them.
   */
  final OptionalInt since;

  final List<Attribute> columns;

  Shape(int oid, long file, int rewrittenUpTo, OptionalInt since, List<Attribute> columns) {
    this.oid = oid;
    this.file = file;
    this.rewrittenUpTo = rewrittenUpTo;
    this.since = since;
    this.columns = columns;
  }

  /**
   * Returns the catalog's shape, for a log that starts at a transaction. A later change leaves a
   * column's type unknown.
   */
  static Shape of(CatalogTable table, OptionalInt since) {
    return new Shape(
        table.oid,
        table.file,
        table.attributes.lastKey(),
        since,
        table.living().stream()
            .map(
                column ->
                    column.wasChangedBy(since)
                        ? column
                        : new Attribute(column.name, 0, 0).as(column))
            .collect(Collectors.toList()));
  }

  static Shape parse(String text) {
    String[] parts = text.split("\0", -1);
    String[] head = parts[0].split(" ", -1);
    List<Attribute> columns = new ArrayList<>();
    for (int i = 1; i < parts.length; i++) {
      String[] words = parts[i].split(" ", 5);
      Attribute column =
          new Attribute(words[4], Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      column.number = Integer.parseInt(words[0]);
      column.changedBy = Integer.parseInt(words[3]);
      columns.add(column);
    }
    return new Shape(
        Integer.parseInt(head[0]),
        Long.parseLong(head[1]),
        Integer.parseInt(head[2]),
        head[3].equals("-") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(head[3])),
        columns);
  }

  @Override
  public String toString() {
    return oid
        + " "
        + file
        + " "
        + rewrittenUpTo
        + " "
        + (since.isPresent() ? Integer.toString(since.getAsInt()) : "-")
        + columns.stream()
            .map(
                column ->
                    "\0"
                        + column.number
                        + " "
                        + column.type
                        + " "
                        + column.modifier
                        + " "
                        + column.changedBy
                        + " "
                        + column.name)
            .collect(Collectors.joining());
  }
}
