package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.connector.mysql.MySqlConnectorConfig;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.connector.mysql.MySqlStreamingChangeEventSource;
import io.debezium.connector.mysql.MySqlTaskContext;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.util.Clock;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.RecordedMetrics;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfigFactory;
import org.apache.kafka.connect.data.Struct;

/**
 * Reads a binlog file with the connector's own decoders and table schemas, and no server. It is
 * stock until {@link #plan} is called.
 */
@SuppressWarnings("NullAway") // Test kit; it is in this package to reach the session.
public final class BinlogReplay {
  /** The database whose tables are captured. */
  public static final String DATABASE = "bench";

  final EventDeserializer events;
  final MySqlDatabaseSchema schemas;
  final RecordedMetrics metrics = new RecordedMetrics();

  private final MySqlConnectorConfig config;
  private final Map<Long, TableId> tables = new HashMap<>();
  private BinlogSession session;
  private Subtask subtask;

  /** Takes {@code debezium.*} options, without that prefix. */
  public BinlogReplay(Map<String, String> options) throws ReflectiveOperationException {
    this(options, config -> DebeziumUtils.createMySqlDatabaseSchema(config, false));
  }

  BinlogReplay(
      Map<String, String> options, Function<MySqlConnectorConfig, MySqlDatabaseSchema> schemasOf)
      throws ReflectiveOperationException {
    Properties debezium = new Properties();
    debezium.putAll(options);
    config =
        new MySqlSourceConfigFactory()
            .hostname("127.0.0.1")
            .username("unused")
            .password("")
            .databaseList(DATABASE)
            .tableList(DATABASE + "\\..*")
            .debeziumProperties(debezium)
            .createConfig(0)
            .getMySqlConnectorConfig();
    schemas = schemasOf.apply(config);
    MySqlTaskContext task = new MySqlTaskContext(config, schemas);
    // This gives the task's client its decoders. Nothing connects.
    var unused =
        new MySqlStreamingChangeEventSource(config, null, null, null, Clock.SYSTEM, task, null);
    events = ClientAccess.eventDeserializer(task.getBinaryLogClient());
  }

  public BinlogReplay plan(long verifyEvery, boolean structsStayPrivate)
      throws ReflectiveOperationException {
    subtask = new Subtask(CacheOptions.DEFAULTS.withVerifyEvery(verifyEvery));
    Supervisor supervisor = new Supervisor("binlog", subtask);
    supervisor.register(metrics.addGroup("schemaCache"));

    session = new BinlogSession(events, schemas, supervisor, structsStayPrivate);
    supervisor.installed();
    return this;
  }

  /** Cuts a binlog file into its events. */
  public static List<byte[]> split(byte[] file) {
    List<byte[]> events = new ArrayList<>();
    ByteBuffer headers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 4; at < file.length; at += headers.getInt(at + 9)) {
      events.add(Arrays.copyOfRange(file, at, at + headers.getInt(at + 9)));
    }
    return events;
  }

  public Event decode(ByteArrayInputStream in) throws IOException {
    return events.nextEvent(in);
  }

  /** Applies an event's DDL, or returns its images as structs, in Debezium's order. */
  public List<Struct> handle(Event event) {
    try {
      if (event.getData() instanceof TableMapEventData map) {
        tables.put(map.getTableId(), new TableId(map.getDatabase(), null, map.getTable()));
      } else if (event.getData() instanceof QueryEventData query
          && !query.getSql().equals("BEGIN")) {
        schemas
            .parseStreamingDdl(
                new MySqlPartition("test"),
                query.getSql(),
                query.getDatabase(),
                offset(),
                Instant.EPOCH)
            .forEach(schemas::applySchemaChange);
      } else if (event.getData() instanceof WriteRowsEventData write) {
        return structs(write.getTableId(), write.getRows());
      } else if (event.getData() instanceof DeleteRowsEventData delete) {
        return structs(delete.getTableId(), delete.getRows());
      } else if (event.getData() instanceof UpdateRowsEventData update) {
        List<Serializable[]> images = new ArrayList<>();
        update.getRows().forEach(row -> Collections.addAll(images, row.getValue(), row.getKey()));
        return structs(update.getTableId(), images);
      }
      return List.of();
    } finally {
      if (session != null) {
        session.onEvent(event);
      }
    }
  }

  long mismatches() {
    return subtask.counters.get(Count.MISMATCHES);
  }

  public long metric(String name) {
    return metrics.value("binlog." + name);
  }

  private List<Struct> structs(long tableNumber, List<Serializable[]> images) {
    TableId id = tables.get(tableNumber);
    TableSchema table = id == null ? null : schemas.schemaFor(id);
    List<Struct> structs = new ArrayList<>();
    if (table != null) {
      images.forEach(image -> structs.add(table.valueFromColumnData(image)));
    }
    return structs;
  }

  private MySqlOffsetContext offset() {
    MySqlOffsetContext offset = MySqlOffsetContext.initial(config);
    offset.setBinlogStartPoint("binlog.000001", 4);
    return offset;
  }
}
