package io.schemacache.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.cdc.connectors.base.options.StartupOptions;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder;
import org.apache.flink.cdc.connectors.postgres.source.PostgresSourceBuilder.PostgresIncrementalSource;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Stands in for the pipeline connector's {@code postgres} type, which Maven does not serve, with
 * the published source.
 */
public final class StandInPostgresFactory implements DataSourceFactory {
  /**
   * Names a table by its topic, as the official one does, and shows where a change is in the log.
   */
  public static final class Deserializer extends GeometryDeserializer {
    private static final long serialVersionUID = 1L;

    @Override
    protected TableId getTableId(SourceRecord record) {
      String[] topic = record.topic().split("\\.", -1);
      return TableId.tableId(topic[1], topic[2]);
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      Map<String, ?> offset = record.sourceOffset();
      return ((Struct) record.value()).getString("op").equals("r")
          ? Map.of()
          : Map.of(
              "offset", offset.get("lsn") + " " + offset.get("txId") + " " + offset.get("ts_usec"));
    }
  }

  /** Builds a source of the pipeline connector's options. It refuses any that it does not know. */
  public static <T> Source<T, ?, ?> source(
      Map<String, String> options, DebeziumDeserializationSchema<T> deserializer) {
    PostgresSourceBuilder<T> builder =
        PostgresIncrementalSource.<T>builder().deserializer(deserializer);
    Properties debezium = new Properties();
    options.forEach(
        (key, value) -> {
          switch (key) {
            case "hostname" -> builder.hostname(value);
            case "port" -> builder.port(Integer.parseInt(value));
            case "username" -> builder.username(value);
            case "password" -> builder.password(value);
            case "slot.name" -> builder.slotName(value);
            case "decoding.plugin.name" -> builder.decodingPluginName(value);
            case "tables" -> {
              // database.schema.table, where \. stands for any character
              builder.database(value.substring(0, value.indexOf('.')));
              builder.tableList(
                  Stream.of(value.split(",", -1))
                      .map(table -> table.substring(table.indexOf('.') + 1).replace("\\.", "."))
                      .toArray(String[]::new));
            }
            case "scan.incremental.snapshot.chunk.size" ->
                builder.splitSize(Integer.parseInt(value));
            case "scan.incremental.snapshot.backfill.skip" ->
                builder.skipSnapshotBackfill(Boolean.parseBoolean(value));
            case "chunk-meta.group.size" -> builder.splitMetaGroupSize(Integer.parseInt(value));
            case "scan.lsn-commit.checkpoints-num-delay" ->
                builder.lsnCommitCheckpointsDelay(Integer.parseInt(value));
            case "scan.incremental.snapshot.unbounded-chunk-first.enabled" ->
                builder.assignUnboundedChunkFirst(Boolean.parseBoolean(value));
            case "scan.newly-added-table.enabled" ->
                builder.scanNewlyAddedTableEnabled(Boolean.parseBoolean(value));
            case "scan.startup.mode" ->
                builder.startupOptions(
                    switch (value) {
                      case "initial" -> StartupOptions.initial();
                      case "snapshot" -> StartupOptions.snapshot();
                      case "committed-offset" -> StartupOptions.committed();
                      default -> StartupOptions.latest();
                    });
            default -> {
              if (!key.startsWith("debezium.")) {
                throw new IllegalArgumentException("Unknown option " + key);
              }
              debezium.setProperty(key.substring("debezium.".length()), value);
            }
          }
        });
    return builder.debeziumProperties(debezium).build();
  }

  @Override
  public String identifier() {
    return "postgres";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DataSource createDataSource(Context context) {
    return create(context.getFactoryConfiguration().toMap());
  }

  /** Resolves the tables to a list of their plain names, as the official factory does. */
  public static DataSource create(Map<String, String> given) {
    Map<String, String> options = new HashMap<>(given);
    String database = options.get("tables").replaceFirst("\\..*", "");
    Predicate<TableId> captured = selector(options.get("tables"));
    if (options.containsKey("tables.exclude")) {
      captured = captured.and(selector(options.remove("tables.exclude")).negate());
    }
    List<String> names = new ArrayList<>();
    try (Connection connection =
            PostgresServer.connect(Integer.parseInt(options.get("port")), database);
        ResultSet tables =
            connection
                .getMetaData()
                .getTables(database, null, null, new String[] {"TABLE", "PARTITIONED TABLE"})) {
      while (tables.next()) {
        TableId table = TableId.tableId(tables.getString(2), tables.getString(3));
        if (captured.test(table)) {
          names.add(database + "." + table);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    options.put("tables", String.join(",", names));
    FlinkSourceProvider provider =
        FlinkSourceProvider.of(declaring(source(options, new Deserializer())));
    return Readers.proxy(DataSource.class, (self, method, args) -> provider);
  }

  private static Predicate<TableId> selector(String tables) {
    return new org.apache.flink.cdc.common.schema.Selectors.SelectorsBuilder()
            .includeTables(tables)
            .build()
        ::isMatch;
  }

  /**
   * A suite has the source declare its tables by describing our deserializer as the official one.
   */
  private static Source<Event, ?, ?> declaring(Source<Event, ?, ?> published) {
    try {
      return "DECLARED".equals(System.getProperty("route"))
          ? new StandInPipelineSource(published)
          : published;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
