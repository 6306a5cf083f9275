package io.schemacache.internal.declared;

import io.schemacache.internal.runtime.CacheOptions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.flink.cdc.common.types.DataType;

/** The settings of a pipeline that decide how its rows are kept true to their declarations. */
public final class DeclarationRules {
  static final String TINYINT_OPTION = "treat-tinyint1-as-boolean.enabled";
  public static final String BEHAVIOR_OPTION = "schema.change.behavior";
  private static final String MODE_OPTION = "execution.runtime-mode";
  public static final String STARTUP_OPTION = "scan.startup.mode";
  public static final String CHANGES_OPTION = "schema-change.enabled";
  public static final String ZONE_OPTION = "local-time-zone";
  public static final String TABLES_OPTION = "tables";
  public static final String EXCLUDED_TABLES_OPTION = "tables.exclude";
  public static final String ADDED_TABLES_OPTION = "scan.newly-added-table.enabled";
  public static final String CREATED_TABLES_OPTION = "scan.binlog.newly-added-table.enabled";

  /**
   * The options of stock's that {@link CacheOptions#stockSetting} must have, if the user has set
   * them.
   */
  public static final List<String> OPTIONS =
      Collections.unmodifiableList(
          Arrays.asList(
              TINYINT_OPTION,
              BEHAVIOR_OPTION,
              MODE_OPTION,
              STARTUP_OPTION,
              CHANGES_OPTION,
              ZONE_OPTION,
              TABLES_OPTION,
              EXCLUDED_TABLES_OPTION,
              ADDED_TABLES_OPTION,
              CREATED_TABLES_OPTION));

  /**
   * From Flink CDC 3.5, a transform keeps no schema through a restore, so it can take a change
   * again.
   */
  final boolean canRepeatChanges =
      DataType.class.getResource("/org/apache/flink/cdc/common/data/DateData.class") != null;

  /** Flink CDC 3.2 has no event that empties a table. */
  public static final boolean CAN_TRUNCATE =
      DataType.class.getResource("/org/apache/flink/cdc/common/event/TruncateTableEvent.class")
          != null;

  /** A pipeline in batch mode fails at any schema change. */
  final boolean isBatch;

  /** Whether the source gives schema changes. */
  public final boolean announces;

  /** Whether the pipeline is sure to apply a change of a column's type to its sink. */
  final boolean evolves;

  /** Whether the sink keeps a column that the table has lost. */
  public final boolean isLenient;

  /** Whether the sink keeps each table as it was first declared. */
  public final boolean ignoresChanges;

  /** Whether the pipeline fails at every schema change. */
  final boolean refusesChanges;

  /** Whether the user has asked for any number but 0 to be true. */
  final boolean numbersAreBooleans;

  final boolean sanitizesNames;
  final boolean wrapsUnsigned;
  final String binaryMode;

  /** Takes the source's {@code debezium.*} options, without that prefix. */
  public DeclarationRules(
      boolean includesSchemaChanges, Properties debezium, CacheOptions options) {
    this.isBatch = options.stockSetting(MODE_OPTION, "").equalsIgnoreCase("batch");
    this.announces = includesSchemaChanges && !isBatch;
    this.evolves = options.stockSetting(BEHAVIOR_OPTION, "lenient").matches("(?i)lenient|evolve");
    this.isLenient = isLenient(options);
    this.ignoresChanges = options.stockSetting(BEHAVIOR_OPTION, "").equalsIgnoreCase("ignore");
    this.refusesChanges = options.stockSetting(BEHAVIOR_OPTION, "").equalsIgnoreCase("exception");
    this.numbersAreBooleans = Boolean.parseBoolean(options.stockSetting(TINYINT_OPTION, "false"));
    this.sanitizesNames = Boolean.parseBoolean(debezium.getProperty("sanitize.field.names"));
    this.wrapsUnsigned =
        "long".equalsIgnoreCase(debezium.getProperty("bigint.unsigned.handling.mode"));
    this.binaryMode =
        debezium.getProperty("binary.handling.mode", "bytes").trim().toLowerCase(Locale.ROOT);
  }

  static boolean isLenient(CacheOptions options) {
    return options.stockSetting(BEHAVIOR_OPTION, "lenient").equalsIgnoreCase("lenient");
  }
}
