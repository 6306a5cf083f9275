package io.schemacache.internal.source;

import io.schemacache.internal.cache.Preconditions;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.configuration.Configuration;

/**
 * The {@code schema-cache.*} options of a YAML source or sink or of a SQL table, split from
 * stock's.
 */
public final class ParsedOptions {
  private static final String PREFIX = "schema-cache.";

  private static final ConfigOption<Boolean> ENABLED =
      flag("enabled", CacheOptions.DEFAULTS.enabled());
  private static final ConfigOption<Long> MAXIMUM_SIZE =
      ConfigOptions.key(PREFIX + "maximum-size").longType().noDefaultValue();
  private static final ConfigOption<Boolean> CASE_INSENSITIVE =
      flag("case-insensitive-table-ids", CacheOptions.DEFAULTS.caseInsensitiveTableIds());
  private static final ConfigOption<Boolean> IGNORES_VALUES =
      flag("inference-ignores-values", CacheOptions.DEFAULTS.inferenceIgnoresValues());
  private static final ConfigOption<Long> VERIFY_EVERY =
      ConfigOptions.key(PREFIX + "verify-every")
          .longType()
          .defaultValue(CacheOptions.DEFAULTS.verifyEvery());

  private static final ConfigOption<String> REREAD_TABLES =
      ConfigOptions.key(PREFIX + "reread-tables").stringType().noDefaultValue();

  public final CacheOptions ours;
  public final Configuration stock;

  /**
   * Reads the options of a YAML source. Throws {@link IllegalArgumentException}, naming the option,
   * if one of ours is bad.
   */
  public ParsedOptions(Configuration source, Configuration pipeline, Connector connector) {
    this(
        source,
        of(connector),
        withReread(ofSource(source, pipeline, connector, of(connector)), source));
  }

  private ParsedOptions(Configuration given, List<ConfigOption<?>> known, CacheOptions ours) {
    this.stock = new Configuration(given);
    known.forEach(stock::remove);
    this.ours = ours;
  }

  /** Reads the options of a YAML sink. */
  public static ParsedOptions ofSink(Configuration sink) {
    return new ParsedOptions(sink, common(), readCommon(sink, common()));
  }

  /** Returns the options that sources and sinks both have. */
  public static List<ConfigOption<?>> common() {
    return Arrays.asList(ENABLED, MAXIMUM_SIZE, VERIFY_EVERY);
  }

  private static CacheOptions readCommon(Configuration given, List<ConfigOption<?>> known) {
    refuseUnknown(given.getKeys(), known);
    CacheOptions options =
        CacheOptions.DEFAULTS
            .withEnabled(readFlag(given, ENABLED))
            .withVerifyEvery(readNumber(given, VERIFY_EVERY, 0));
    return given.getKeys().contains(MAXIMUM_SIZE.key())
        ? options.withMaximumSize(readNumber(given, MAXIMUM_SIZE, 1))
        : options;
  }

  private static CacheOptions withReread(CacheOptions options, Configuration source) {
    String list = Objects.toString(read(source, REREAD_TABLES, "a list of tables"), "");
    if (!options.stockSetting(DeclarationRules.STARTUP_OPTION, "").equalsIgnoreCase("snapshot")) {
      return options.withRereadTables(list);
    }
    if (!list.isEmpty()) {
      throw new IllegalArgumentException(
          REREAD_TABLES.key()
              + " is for a job that follows the log. A one-off copy reads the tables that the option tables names.");
    }
    return options;
  }

  private static CacheOptions ofSource(
      Configuration source,
      Configuration pipeline,
      Connector connector,
      List<ConfigOption<?>> known) {
    CacheOptions options =
        readCommon(source, known)
            .withCaseInsensitiveTableIds(readFlag(source, CASE_INSENSITIVE))
            .withInferenceIgnoresValues(readFlag(source, IGNORES_VALUES));
    for (String part : connector.parts()) {
      options = options.withPart(part, readFlag(source, switchOf(part)));
    }
    Map<String, String> given = new HashMap<>(pipeline.toMap());
    given.putAll(source.toMap());
    for (String key : DeclarationRules.OPTIONS) {
      options = given.containsKey(key) ? options.withStockSetting(key, given.get(key)) : options;
    }
    return options;
  }

  /** Reads the options of a SQL table. */
  public static ParsedOptions ofTable(Map<String, String> options, Connector connector) {
    if (options.containsKey(REREAD_TABLES.key())) {
      throw new IllegalArgumentException(
          REREAD_TABLES.key()
              + " is for YAML pipelines alone. In any other job, a second snapshot would double the table's rows in an aggregate.");
    }
    Configuration given = Configuration.fromMap(options);
    return new ParsedOptions(
        given,
        ofAnySource(connector),
        ofSource(given, new Configuration(), connector, ofAnySource(connector)));
  }

  /** Reads the options of a Java program, which gives stock's to stock's own builder. */
  public static CacheOptions onlyOurs(Map<String, String> options, Connector connector) {
    ParsedOptions read = ofTable(options, connector);
    if (!read.stock.getKeys().isEmpty()) {
      throw unknown(read.stock.getKeys().iterator().next(), ofAnySource(connector));
    }
    return read.ours;
  }

  public Map<String, String> stockAsMap() {
    return stock.toMap();
  }

  /** Returns the options of a connector's YAML source. */
  public static List<ConfigOption<?>> of(Connector connector) {
    List<ConfigOption<?>> options = ofAnySource(connector);
    options.add(REREAD_TABLES);
    return options;
  }

  private static List<ConfigOption<?>> ofAnySource(Connector connector) {
    List<ConfigOption<?>> options =
        new ArrayList<>(
            Arrays.asList(ENABLED, MAXIMUM_SIZE, CASE_INSENSITIVE, IGNORES_VALUES, VERIFY_EVERY));
    connector.parts().forEach(part -> options.add(switchOf(part)));
    return options;
  }

  /** Catches a misspelt prefix too, for which the stock factory would not list our options. */
  private static void refuseUnknown(Set<String> keys, List<ConfigOption<?>> options) {

    for (String key : keys) {
      if (key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "").startsWith("schemacache")
          && options.stream().noneMatch(option -> option.key().equals(key))) {
        throw unknown(key, options);
      }
    }
  }

  private static IllegalArgumentException unknown(String key, List<ConfigOption<?>> options) {
    return new IllegalArgumentException(
        "Unknown option '"
            + key
            + "'. Schema Cache's options are "
            + options.stream().map(ConfigOption::key).collect(Collectors.toList())
            + ".");
  }

  private static boolean readFlag(Configuration source, ConfigOption<Boolean> option) {
    return read(source, option, "true or false");
  }

  private static long readNumber(Configuration source, ConfigOption<Long> option, long minimum) {
    return Preconditions.requireAtLeast(
        option.key(), read(source, option, "a whole number"), minimum);
  }

  /** An option that is written with no value is refused, where Flink CDC would take its default. */
  private static <T> T read(Configuration source, ConfigOption<T> option, String expected) {
    String key = option.key();
    if (!source.getKeys().contains(key)) {
      return option.defaultValue();
    }
    String text = source.get(ConfigOptions.key(key).stringType().defaultValue("")).trim();
    try {
      return Configuration.fromMap(Collections.singletonMap(key, text)).get(option);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          key + " must be " + expected + ", but was '" + text + "'", e);
    }
  }

  private static ConfigOption<Boolean> switchOf(String part) {
    return flag(part + ".enabled", true);
  }

  private static ConfigOption<Boolean> flag(String name, boolean defaultValue) {
    return ConfigOptions.key(PREFIX + name).booleanType().defaultValue(defaultValue);
  }
}
