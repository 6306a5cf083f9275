package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.runtime.CacheOptions;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.schema.Selectors;

/**
 * A YAML source's {@code tables} and {@code tables.exclude}, of which Debezium gets only the
 * resulting list. Any other source has neither.
 */
public final class TablePatterns {
  final Predicate<TableId> matched;
  final Predicate<TableId> excluded;

  public TablePatterns(CacheOptions options) {
    this.matched = selector(options.stockSetting(DeclarationRules.TABLES_OPTION, ""));
    this.excluded = selector(options.stockSetting(DeclarationRules.EXCLUDED_TABLES_OPTION, ""));
  }

  private static Predicate<TableId> selector(String patterns) {
    if (patterns.isEmpty()) {
      return table -> false;
    }
    Selectors selectors = new Selectors.SelectorsBuilder().includeTables(patterns).build();
    return table ->
        selectors.isMatch(
            org.apache.flink.cdc.common.event.TableId.tableId(table.schema(), table.table()));
  }
}
