package io.schemacache.postgres.fix.shape;

import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.runtime.CacheOptions;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.configuration.Configuration;

/** Readies the options of stock's YAML source for a job in which we announce the schema changes. */
public final class MigrationOptions {
  private static final ConfigOption<Boolean> CHANGES =
      ConfigOptions.key(DeclarationRules.CHANGES_OPTION).booleanType().defaultValue(true);
  private static final ConfigOption<String> TRUNCATES =
      ConfigOptions.key("debezium.truncate.handling.mode").stringType().noDefaultValue();

  private MigrationOptions() {}

  /**
   * 3.5 does not know the option, and with it 3.6 would take a dropped column and a new one for a
   * rename.
   */
  public static void applyTo(Configuration stock) {
    boolean announces = stock.get(CHANGES);
    stock.remove(CHANGES);
    if (announces
        && !stock.contains(TRUNCATES)
        && !stock.toMap().getOrDefault("debezium.skipped.operations", "").contains("t")) {
      stock.set(TRUNCATES, "include");
    }
  }

  /**
   * Whether a source gives schema changes. A YAML source that follows the log does unless the user
   * has said otherwise.
   */
  public static boolean announces(CacheOptions options) {
    return Boolean.parseBoolean(
        options.stockSetting(
            DeclarationRules.CHANGES_OPTION, Boolean.toString(options.rereadTables() != null)));
  }
}
