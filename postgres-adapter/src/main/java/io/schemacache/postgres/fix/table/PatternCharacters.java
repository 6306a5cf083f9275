package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import io.schemacache.internal.reflect.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfigFactory;

/**
 * Captures a table whose name holds a character, such as {@code $}, that means something in a
 * regular expression. 3.5 and 3.6 put names into Debezium's list of patterns as they are: the YAML
 * factory those of all captured tables, and a chunk's reader that of its own.
 */
public final class PatternCharacters {

  /** A dot matches itself, and stands between the parts of a name. */
  private static final Pattern SPECIAL = Pattern.compile("[\\\\$^*+?|(){}\\[\\],]");

  public PatternCharacters() {}

  /** Quotes the names in the source of a YAML pipeline before it is shipped, and returns them. */
  public static List<String> quoteTableList(Object source) throws ReflectiveOperationException {
    PostgresSourceConfigFactory factory =
        Fields.read(source, "configFactory", PostgresSourceConfigFactory.class);
    Object dialect = Fields.read(source, "dataSourceDialect", Object.class);
    PostgresSourceConfig unquoted =
        Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class);
    List<String> names = unquoted.getTableList();
    // A backslash shows a release that quotes the names itself.
    if (names.stream().anyMatch(name -> name.contains("\\"))) {
      return names;
    }
    factory.tableList(names.stream().map(PatternCharacters::quote).toArray(String[]::new));
    // Debezium would make Avro names of them too, and refuse two that differ only beyond ASCII.
    Fields.read(factory, "dbzProperties", Properties.class)
        .putIfAbsent("schema.name.adjustment.mode", "none");
    PostgresSourceConfig quoted = factory.create(0);
    for (Object holder : Arrays.asList(source, dialect)) {
      for (java.lang.reflect.Field slot : Fields.holding(holder, unquoted)) {
        slot.set(holder, quoted);
      }
    }
    return quoted.getTableList();
  }

  /** Returns the chunk with which to configure its reader, which makes a pattern of the name. */
  public SnapshotSplit quote(SnapshotSplit chunk) {
    TableId table = chunk.getTableId();
    return new SnapshotSplit(
        new TableId(table.catalog(), quote(table.schema()), quote(table.table())),
        chunk.splitId(),
        chunk.getSplitKeyType(),
        chunk.getSplitStart(),
        chunk.getSplitEnd(),
        chunk.getHighWatermark(),
        chunk.getTableSchemas());
  }

  private static String quote(String name) {
    return SPECIAL.matcher(name).replaceAll("\\\\$0");
  }
}
