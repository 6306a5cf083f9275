package io.schemacache.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an official connector. An adapter states it in the resource {@code
 * META-INF/schema-cache/<identifier>.properties}: as plain data, it is understood by the copy of
 * the engine in any other adapter's jar too.
 */
public final class Connector {
  private static final Pattern OFFICIAL_CLASS =
      Pattern.compile("org\\.apache\\.flink\\.cdc\\.connectors\\.(\\w+)\\..*");

  private final String identifier;
  private final Properties facts;

  private Connector(String identifier, Properties facts) {
    this.identifier = identifier;
    this.facts = facts;
  }

  /** Returns the connector of a stock YAML type, whose description must be there. */
  public static Connector named(String identifier) {
    return find(identifier)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "The resource "
                        + resourceOf(identifier)
                        + " is missing. Keep it when you repackage Schema Cache."));
  }

  /**
   * Whether an official class declares this override, which changes no more than is planned for.
   */
  public static boolean vouchesFor(Method override) {
    String owner = override.getDeclaringClass().getName();
    return ofClass(owner)
        .filter(connector -> connector.lists(owner, override.getName()))
        .isPresent();
  }

  /** Returns the connector that a class belongs to, if an adapter describes it. */
  public static Optional<Connector> ofClass(String name) {
    Matcher official = OFFICIAL_CLASS.matcher(name);
    return official.matches() ? find(official.group(1)) : Optional.empty();
  }

  /** Returns the stock source's YAML type. */
  public String identifier() {
    return identifier;
  }

  /** Returns the database's name, for messages. */
  public String title() {
    return fact("title");
  }

  /** Returns the name of the pipeline connector's deserializer class. */
  public String deserializer() {
    return fact("deserializer");
  }

  public boolean isDeserializerOrSubclass(@Nullable Class<?> type) {
    return type != null
        && (type.getName().equals(deserializer())
            || isDeserializerOrSubclass(type.getSuperclass()));
  }

  /** Whether a source or a reader is this connector's. It links to none of its classes. */
  public boolean owns(Object sourceOrReader) {
    List<String> names = Arrays.asList(fact("source"), fact("reader"));
    Class<?> type = sourceOrReader.getClass();
    while (type != null && !names.contains(type.getName())) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  /** Returns the name of the pipeline connector's class that maps a column's type. */
  public String types() {
    return fact("types");
  }

  /** Returns the name of the split reader's field in which a split of the log waits its turn. */
  public String waitingLogSplits() {
    return fact("reader.log-splits");
  }

  /** Returns a regular expression for the name of the thread that reads the database's log. */
  public String readerThread() {
    return fact("reader-thread");
  }

  /**
   * Returns the parts that the adapter brings, each with an option {@code
   * schema-cache.<part>.enabled}.
   */
  public List<String> parts() {
    return Arrays.stream(fact("parts").split(" ", -1))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.toList());
  }

  boolean lists(String owner, String method) {
    for (String role : Arrays.asList("deserializer", "inference")) {
      if (fact(role).equals(owner)) {
        return Arrays.asList(fact(role + ".harmless").split(" ", -1)).contains(method);
      }
    }
    return false;
  }

  private String fact(String key) {
    return requireNonNull(facts.getProperty(key), key);
  }

  private static Optional<Connector> find(String identifier) {
    return Optional.ofNullable(Connector.class.getResource("/" + resourceOf(identifier)))
        .map(description -> new Connector(identifier, Resources.read(description)));
  }

  private static String resourceOf(String identifier) {
    return "META-INF/schema-cache/" + identifier + ".properties";
  }
}
