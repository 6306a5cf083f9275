package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.base.ChangeEventQueue;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresObjectUtils;
import io.debezium.connector.postgresql.PostgresOffsetContext;
import io.debezium.connector.postgresql.PostgresPartition;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresStreamingChangeEventSource;
import io.debezium.connector.postgresql.PostgresTopicSelector;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.debezium.heartbeat.HeartbeatFactory;
import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.pipeline.DataChangeEvent;
import io.debezium.pipeline.source.spi.ChangeEventSource.ChangeEventSourceContext;
import io.debezium.pipeline.spi.ChangeEventCreator;
import io.debezium.relational.TableId;
import io.debezium.schema.TopicSelector;
import io.debezium.util.Clock;
import io.debezium.util.SchemaNameAdjuster;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.RecordedMetrics;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.postgres.source.fetch.CDCPostgresDispatcher;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Runs messages through the connector's own streaming loop, decoder and dispatcher, with no slot.
 * It is stock until {@link #plan} is called.
 */
@SuppressWarnings("NullAway") // Test kit; it is in this package to reach the session.
public final class PgoutputReplay {
  /** What a server sent, and its place in the log. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Message(long lsn, byte[] bytes) {
    public boolean isRow() {
      return bytes.length > 0 && "IUD".indexOf(bytes[0]) >= 0;
    }
  }

  private final RecordedMetrics metrics = new RecordedMetrics();
  private final PostgresConnectorConfig config;
  private final PostgresConnection connection;
  private final PostgresSchema schema;
  private final TopicSelector<TableId> topics;
  private final PostgresOffsetContext offset;
  private final Queue<?> queued;
  private final Clock clock = () -> 1_700_000_000_000L;
  private MessageDecoder decoder;
  private Subtask subtask;
  private CDCPostgresDispatcher dispatcher;
  private PostgresStreamingChangeEventSource source;

  /** Takes {@code debezium.*} options, without that prefix, and what answers for the catalog. */
  public PgoutputReplay(
      Map<String, String> options, Function<PostgresConnectorConfig, PostgresConnection> catalog)
      throws ReflectiveOperationException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "database.server.name",
            "server",
            "database.dbname",
            "postgres",
            "database.hostname",
            "127.0.0.1",
            "database.user",
            DatabaseServer.USER,
            "plugin.name",
            "pgoutput",
            "status.update.interval.ms",
            "2000000000",
            "table.exclude.list",
            ".*uncaptured"));
    properties.putAll(options);
    config = new PostgresConnectorConfig(io.debezium.config.Configuration.from(properties));
    connection = catalog.apply(config);
    topics = PostgresTopicSelector.create(config);
    TypeRegistry types = connection.getTypeRegistry();
    schema =
        new PostgresSchema(
            config,
            types,
            connection.getDefaultValueConverter(),
            topics,
            PostgresValueConverter.of(config, UTF_8, types)) {};
    ChangeEventQueue<DataChangeEvent> queue =
        new ChangeEventQueue.Builder<DataChangeEvent>()
            .pollInterval(Duration.ofMillis(1))
            .maxBatchSize(Integer.MAX_VALUE)
            .maxQueueSize(1 << 16)
            .build();
    queued = Fields.read(queue, "queue", Queue.class);
    SchemaNameAdjuster names = SchemaNameAdjuster.create();
    ChangeEventCreator events = DataChangeEvent::new;
    dispatcher =
        new CDCPostgresDispatcher(
            config,
            topics,
            schema,
            queue,
            config.getTableFilters().dataCollectionFilter(),
            events,
            PostgresObjectUtils.newEventMetadataProvider(),
            new HeartbeatFactory<>(config, topics, names),
            names);
    decoder = new PgOutputMessageDecoder(new MessageDecoderContext(config, schema), connection);
    offset = new PostgresOffsetContext.Loader(config).load(Map.of("lsn", 1L, "ts_usec", 0L));
    offset.setStreamingStoppingLsn(Lsn.valueOf(Long.MAX_VALUE));
  }

  /** Returns what connects to a server's catalog. */
  public static Function<PostgresConnectorConfig, PostgresConnection> catalogOf(
      PostgresServer server) {
    return config ->
        new PostgresConnection(
            JdbcConfiguration.adapt(
                config
                    .getJdbcConfig()
                    .edit()
                    .with("port", server.port())
                    .with("dbname", server.database())
                    .build()),
            PostgresObjectUtils.newPostgresValueConverterBuilder(config),
            "test");
  }

  /** Takes what a slot has, as a session with these settings would get it. */
  public static List<Message> take(PostgresServer server, String slot, String settings)
      throws SQLException {
    try (Connection session = server.connect();
        Statement sql = session.createStatement()) {
      sql.execute(settings);
      List<Message> messages = new ArrayList<>();
      try (ResultSet rows =
          sql.executeQuery(
              "SELECT lsn - '0/0', data FROM pg_logical_slot_get_binary_changes('"
                  + slot
                  + "', NULL, NULL, 'proto_version', '1', 'publication_names', 'dbz_publication')")) {
        while (rows.next()) {
          messages.add(new Message(rows.getLong(1), rows.getBytes(2)));
        }
      }
      return messages;
    }
  }

  public PgoutputReplay plan(long verifyEvery, boolean structsStayPrivate)
      throws ReflectiveOperationException {
    subtask = new Subtask(CacheOptions.DEFAULTS.withVerifyEvery(verifyEvery));
    Supervisor supervisor = new Supervisor(PgoutputSession.NAME, subtask);
    supervisor.register(metrics.addGroup("schemaCache"));

    PgoutputSession session =
        new PgoutputSession(
            new StockDecoder(decoder, connection),
            dispatcher,
            clock,
            supervisor,
            structsStayPrivate);
    decoder = session.decoder;
    dispatcher = session.dispatcher;
    supervisor.installed();
    return this;
  }

  long mismatches() {
    return subtask.counters.get(Count.MISMATCHES);
  }

  public long metric(String name) {
    return metrics.value("pgoutput." + name);
  }

  /**
   * Returns the records that the messages put into Debezium's queue, or throws what the loop
   * throws.
   */
  public List<SourceRecord> play(List<Message> messages) throws Exception {
    if (source == null) {
      source =
          new PostgresStreamingChangeEventSource(
              config,
              null,
              connection,
              dispatcher,
              null,
              clock,
              schema,
              PostgresObjectUtils.newTaskContext(config, schema, topics),
              null);
      Fields.write(source, "lastCompletelyProcessedLsn", Lsn.valueOf(1L));
    }
    Feed feed = new Feed(messages.iterator());
    java.lang.reflect.Method loop =
        PostgresStreamingChangeEventSource.class.getDeclaredMethod(
            "processMessages",
            ChangeEventSourceContext.class,
            PostgresPartition.class,
            PostgresOffsetContext.class,
            ReplicationStream.class);
    loop.setAccessible(true);
    try {
      loop.invoke(
          source,
          (ChangeEventSourceContext) feed.rest::hasNext,
          new PostgresPartition("server"),
          offset,
          feed);
      return queued.stream().map(event -> ((DataChangeEvent) event).getRecord()).toList();
    } catch (InvocationTargetException e) {
      throw Failures.rethrow(e.getCause());
    } finally {
      queued.clear();
    }
  }

  public Map<String, ?> offset() {
    return offset.getOffset();
  }

  public void close() {
    connection.close();
  }

  private final class Feed implements ReplicationStream {
    final Iterator<Message> rest;
    private Lsn lsn;

    Feed(Iterator<Message> rest) {
      this.rest = rest;
    }

    @Override
    public boolean readPending(ReplicationMessageProcessor processor)
        throws SQLException, InterruptedException {
      read(processor);
      return true;
    }

    @Override
    public void read(ReplicationMessageProcessor processor)
        throws SQLException, InterruptedException {
      Message message = rest.next();
      lsn = Lsn.valueOf(message.lsn());
      // As from the driver, a slice that begins after a header.
      ByteBuffer bytes =
          ByteBuffer.allocate(25 + message.bytes().length)
              .put(25, message.bytes())
              .position(25)
              .slice();
      decoder.processMessage(bytes, processor, schema.getTypeRegistry());
    }

    @Override
    public Lsn lastReceivedLsn() {
      return lsn;
    }

    @Override
    public Lsn startLsn() {
      return Lsn.valueOf(1L);
    }

    @Override
    public void flushLsn(Lsn flushed) {
      throw new AssertionError("Only a checkpoint flushes");
    }

    @Override
    public void startKeepAlive(ExecutorService service) {}

    @Override
    public void stopKeepAlive() {}

    @Override
    public void close() {}
  }
}
