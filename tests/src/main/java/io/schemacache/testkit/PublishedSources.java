package io.schemacache.testkit;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;

/** Makes the published Java sources, and declares SQL tables, from a YAML source's options. */
public final class PublishedSources {
  private PublishedSources() {}

  /** Takes the type of stock's YAML source. Stock does not get our options. */
  public static <T> Source<T, ?, ?> of(
      String type,
      boolean cached,
      Map<String, String> options,
      DebeziumDeserializationSchema<T> deserializer) {
    Map<String, String> stock = withoutOurs(options);
    Map<String, String> ours = new TreeMap<>(options);
    ours.keySet().removeAll(stock.keySet());
    if (type.equals("mysql")) {
      Source<T, ?, ?> source = OfMySql.source(stock, deserializer);
      return cached ? io.schemacache.mysql.CachingSource.wrap(source, ours) : source;
    }
    Source<T, ?, ?> source = StandInPostgresFactory.source(stock, deserializer);
    return cached ? io.schemacache.postgres.CachingSource.wrap(source, ours) : source;
  }

  /** Returns the statement that declares the SQL table {@code changes}. */
  public static String declare(
      String type, boolean cached, Map<String, String> options, String columns) {
    Map<String, String> with = cached ? new TreeMap<>(options) : withoutOurs(options);
    with.put("connector", type + (cached ? "-cdc-cached" : "-cdc"));
    with.putIfAbsent("scan.incremental.snapshot.enabled", "true");
    List<String> levels =
        type.equals("mysql")
            ? List.of("database-name", "table-name")
            : List.of("database-name", "schema-name", "table-name");
    String[] names = with.remove("tables").split("\\.", levels.size());
    for (int i = 0; i < names.length; i++) {
      with.put(levels.get(i), names[i].replace("\\.", "."));
    }
    return with.entrySet().stream()
        .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
        .collect(Collectors.joining(", ", "CREATE TABLE changes (" + columns + ") WITH (", ")"));
  }

  private static Map<String, String> withoutOurs(Map<String, String> options) {
    Map<String, String> stock = new TreeMap<>(options);
    stock.keySet().removeIf(key -> key.startsWith("schema-cache."));
    return stock;
  }

  /** Links to MySQL's connector, which a suite for Postgres lacks. */
  private static final class OfMySql {
    static <T> Source<T, ?, ?> source(
        Map<String, String> options, DebeziumDeserializationSchema<T> deserializer) {
      MySqlSourceBuilder<T> builder = MySqlSource.<T>builder().deserializer(deserializer);
      Properties debezium = new Properties();
      Properties jdbc = new Properties();
      options.forEach(
          (key, value) -> {
            switch (key) {
              case "hostname" -> builder.hostname(value);
              case "port" -> builder.port(Integer.parseInt(value));
              case "username" -> builder.username(value);
              case "password" -> builder.password(value);
              case "server-id" -> builder.serverId(value);
              case "server-time-zone" -> builder.serverTimeZone(value);
              case "tables" ->
                  builder
                      .databaseList(value.substring(0, value.indexOf('.')))
                      .tableList(value.replace("\\.", ".").split(",", -1));
              case "scan.incremental.snapshot.chunk.size" ->
                  builder.splitSize(Integer.parseInt(value));
              case "scan.incremental.snapshot.backfill.skip" ->
                  builder.skipSnapshotBackfill(Boolean.parseBoolean(value));
              case "chunk-meta.group.size" -> builder.splitMetaGroupSize(Integer.parseInt(value));
              case "scan.newly-added-table.enabled" ->
                  builder.scanNewlyAddedTableEnabled(Boolean.parseBoolean(value));
              case "scan.incremental.snapshot.unbounded-chunk-first.enabled" ->
                  builder.assignUnboundedChunkFirst(Boolean.parseBoolean(value));
              case "scan.startup.mode" -> builder.startupOptions(startOf(value, options));
              default -> {
                if (key.startsWith("scan.startup.")) {
                  return;
                }
                if (!key.matches("(debezium|jdbc\\.properties)\\..*")) {
                  throw new IllegalArgumentException("Unknown option " + key);
                }
                (key.startsWith("jdbc") ? jdbc : debezium)
                    .setProperty(key.replaceFirst("(debezium|jdbc\\.properties)\\.", ""), value);
              }
            }
          });
      return builder.debeziumProperties(debezium).jdbcProperties(jdbc).build();
    }

    private static StartupOptions startOf(String mode, Map<String, String> options) {
      UnaryOperator<String> detail = key -> options.get("scan.startup." + key);
      return switch (mode) {
        case "initial" -> StartupOptions.initial();
        case "snapshot" -> StartupOptions.snapshot();
        case "earliest-offset" -> StartupOptions.earliest();
        case "latest-offset" -> StartupOptions.latest();
        case "timestamp" ->
            StartupOptions.timestamp(Long.parseLong(detail.apply("timestamp-millis")));
        default ->
            detail.apply("specific-offset.file") == null
                ? StartupOptions.specificOffset(detail.apply("specific-offset.gtid-set"))
                : StartupOptions.specificOffset(
                    detail.apply("specific-offset.file"),
                    Long.parseLong(detail.apply("specific-offset.pos")));
      };
    }
  }
}
