package io.schemacache.mysql;

import io.schemacache.internal.Arguments;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.configuration.Configuration;

/** The {@code schema-cache.*} options of a YAML source, split from those of the stock source. */
final class YamlOptions {
  private static final String PREFIX = "schema-cache.";

  private static final ConfigOption<Boolean> ENABLED = flag("enabled", true);
  private static final ConfigOption<Long> MAXIMUM_SIZE =
      number("maximum-size", Settings.DEFAULTS.maximumSize);
  private static final ConfigOption<Boolean> CASE_INSENSITIVE =
      flag("case-insensitive-table-ids", Settings.DEFAULTS.caseInsensitiveTableIds);
  private static final ConfigOption<Boolean> IGNORES_VALUES =
      flag("inference-ignores-values", Settings.DEFAULTS.inferenceIgnoresValues);
  private static final ConfigOption<Long> VERIFY_EVERY =
      number("verify-every", Settings.DEFAULTS.verifyEvery);

  static final List<ConfigOption<?>> ALL =
      Collections.unmodifiableList(
          Arrays.asList(ENABLED, MAXIMUM_SIZE, CASE_INSENSITIVE, IGNORES_VALUES, VERIFY_EVERY));

  final boolean enabled;
  final Settings settings;
  final Configuration stockOptions;

  /** Throws {@link IllegalArgumentException}, naming the option, if one of ours is bad. */
  YamlOptions(Configuration source) {
    refuseUnknown(source.getKeys());
    this.enabled = readFlag(source, ENABLED);
    this.settings =
        new Settings(
            readNumber(source, MAXIMUM_SIZE, 1),
            readFlag(source, CASE_INSENSITIVE),
            readFlag(source, IGNORES_VALUES),
            readNumber(source, VERIFY_EVERY, 0));
    this.stockOptions = new Configuration(source);
    ALL.forEach(stockOptions::remove);
  }

  /** Catches a misspelt prefix too, for which the stock factory would not list our options. */
  private static void refuseUnknown(Set<String> keys) {
    List<String> known = ALL.stream().map(ConfigOption::key).collect(Collectors.toList());
    for (String key : keys) {
      if (key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "").startsWith("schemacache")
          && !known.contains(key)) {
        throw new IllegalArgumentException(
            "Unknown option '" + key + "'. Schema Cache's options are " + known + ".");
      }
    }
  }

  private static boolean readFlag(Configuration source, ConfigOption<Boolean> option) {
    String text = text(source, option);
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          option.key() + " must be true or false, but was '" + text + "'");
    }
    return Boolean.parseBoolean(text);
  }

  private static long readNumber(Configuration source, ConfigOption<Long> option, long minimum) {
    String text = text(source, option);
    try {
      return Arguments.requireAtLeast(option.key(), Long.parseLong(text), minimum);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          option.key() + " must be a whole number, but was '" + text + "'", e);
    }
  }

  /** An option that is written with no value reads as empty, and is refused. */
  private static String text(Configuration source, ConfigOption<?> option) {
    if (!source.getKeys().contains(option.key())) {
      return String.valueOf(option.defaultValue());
    }
    return source
        .getOptional(ConfigOptions.key(option.key()).stringType().noDefaultValue())
        .orElse("")
        .trim();
  }

  private static ConfigOption<Boolean> flag(String name, boolean defaultValue) {
    return ConfigOptions.key(PREFIX + name).booleanType().defaultValue(defaultValue);
  }

  private static ConfigOption<Long> number(String name, long defaultValue) {
    return ConfigOptions.key(PREFIX + name).longType().defaultValue(defaultValue);
  }
}
