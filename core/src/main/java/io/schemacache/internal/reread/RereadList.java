package io.schemacache.internal.reread;

import io.debezium.relational.TableId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.schema.Selectors;

/**
 * The entries of {@code schema-cache.reread-tables}. Each is served once, and a checkpoint has
 * those that have been. So a table is read yet again if it is named once more, or if the job has
 * run without its entry.
 */
public final class RereadList {
  static final String OPTION = "schema-cache.reread-tables";

  final List<String> entries;

  public RereadList(String text) {
    this(
        Stream.of(text.split("(?<!\\\\),", -1))
            .map(String::trim)
            .filter(entry -> !entry.isEmpty())
            .collect(Collectors.toList()));
  }

  private RereadList(List<String> entries) {
    this.entries = entries;
  }

  RereadList without(List<String> served) {
    List<String> rest = new ArrayList<>(entries);
    served.forEach(rest::remove);
    return new RereadList(rest);
  }

  /** Throws {@link IllegalArgumentException} unless each entry matches a captured table. */
  public void check(Rereadable source) throws SQLException {
    List<TableId> captured = entries.isEmpty() ? Collections.emptyList() : source.captured();
    for (String entry : entries) {
      if (matches(entry, captured, source).isEmpty()) {
        throw new IllegalArgumentException(
            String.format(
                "%s names '%s', which matches no captured table. It has the syntax of the option tables, as in %s.",
                OPTION, entry, source.nameInOptions(captured.get(0))));
      }
    }
  }

  List<TableId> among(List<TableId> captured, Rereadable source) {
    return entries.stream()
        .flatMap(entry -> matches(entry, captured, source).stream())
        .distinct()
        .collect(Collectors.toList());
  }

  /** Returns the option's line with some more tables. */
  String lineWith(Stream<org.apache.flink.cdc.common.event.TableId> tables) {
    return OPTION
        + ": "
        + Stream.concat(
                entries.stream(),
                tables.map(
                    table -> table.toString().replaceAll("[\\\\$^*+?|(){}\\[\\],]", "\\\\$0")))
            .collect(Collectors.joining(","));
  }

  private static List<TableId> matches(String entry, List<TableId> captured, Rereadable source) {
    Selectors selector;
    try {
      selector = new Selectors.SelectorsBuilder().includeTables(entry).build();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          OPTION + " has the syntax of the option tables, which '" + entry + "' does not fit.", e);
    }
    return captured.stream()
        .filter(table -> selector.isMatch(source.nameInOptions(table)))
        .collect(Collectors.toList());
  }
}
