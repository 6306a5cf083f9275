package io.schemacache.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresObjectUtils;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresTopicSelector;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges;
import io.debezium.schema.TopicSelector;
import io.schemacache.internal.log.ChunkPlans;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.postgres.catalog.Catalog;
import io.schemacache.postgres.fix.chunk.ChunkTask;
import io.schemacache.postgres.fix.value.ChunkQuery;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.StandInPostgresFactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.base.source.meta.split.SnapshotSplit;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresScanFetchTask;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.apache.flink.cdc.debezium.history.FlinkJsonTableChangeSerializer;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The tables and types that our dialect reads, beside those of stock's. They go into splits and
 * savepoints.
 */
class DialectIT {
  private static PostgresServer postgres;
  private final Source<Event, ?, ?> hooked = source();
  private final PostgresAdditions parts =
      new PostgresAdditions(hooked, new Subtask(CacheOptions.DEFAULTS));

  @BeforeAll
  static void start() throws Exception {
    postgres = Shared.postgres();
    postgres.useNew("dialect");
    postgres.execute(
        """
        CREATE SCHEMA a_b; CREATE SCHEMA axb; CREATE TYPE mood AS ENUM ('sad'); CREATE DOMAIN code AS varchar(5);
        CREATE TABLE a_b.t (id int PRIMARY KEY); CREATE TABLE axb.t (other text);
        CREATE TABLE a_b (b int, a int DEFAULT 7, gone int, m mood DEFAULT 'sad', c code, s serial, PRIMARY KEY (a, b));
        ALTER TABLE a_b DROP gone; COMMENT ON COLUMN a_b.a IS 'a comment';
        CREATE TABLE axb (n numeric(9,2) NOT NULL UNIQUE); CREATE TABLE "a%b" (x int[]); CREATE TABLE "A_B" (y bool);
        CREATE TABLE "it's" (q int); CREATE TABLE "say ""hi"" now" (q int); CREATE TABLE "back\\slash" (q int); CREATE TABLE "a.dot" (q int);
        CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF parted DEFAULT;
        CREATE TABLE hollow (); CREATE VIEW seen AS SELECT 1 AS one""");
  }

  @Test
  void theSplitterAndTheEmitterGetStocksTableOrStocksFailure() throws Throwable {
    PostgresDialect stock = dialectOf(source());
    PostgresDialect ours = dialectOf(hooked);
    try (PostgresConnection theirs = stock.openJdbcConnection();
        PostgresConnection own = ours.openJdbcConnection()) {
      List<TableId> ids = new ArrayList<>(new TreeSet<>(theirs.getAllTableIds("dialect")));
      ids.addAll(
          List.of(new TableId(null, "public", "seen"), new TableId(null, "public", "absent")));
      assertThat(ids).hasSize(15);
      List<String> unreadable = new ArrayList<>();
      for (TableId id : ids) {
        assertThat(describe(() -> ours.queryTableSchema(own, id).getTable()))
            .as("%s", id)
            .isEqualTo(describe(() -> stock.queryTableSchema(theirs, id).getTable()));
        assertThat(describe(() -> getTableSchema(ours, own, id)))
            .as("%s", id)
            .isEqualTo(describe(() -> getTableSchema(stock, theirs, id)));
        if (getTableSchema(ours, own, id) == null) {
          unreadable.add(id.table());
        }
      }
      assertThat(unreadable).containsExactly("hollow", "seen", "absent");
    }
    RecordedMetrics metrics = new RecordedMetrics();
    parts.register(metrics.addGroup("schemaCache"));
    assertThat(metrics.value("catalog.singleReadCount"))
        .as("ten plain tables three times, but for the first read")
        .isEqualTo(29);
  }

  @Test
  void onlyTheEmittersConnectionLeavesTablesUnlisted() throws Throwable {
    PostgresDialect ours = dialectOf(hooked);
    PostgresDialect stock = dialectOf(source());
    try (PostgresConnection theirs = stock.openJdbcConnection();
        PostgresConnection emitters = ours.openJdbcConnection();
        PostgresConnection other = (PostgresConnection) ours.openJdbcConnection(configOf(ours))) {
      Set<TableId> all = schemaOf(stock, theirs).tableIds();

      assertThat(schemaOf(ours, emitters).tableIds())
          .as("the first read")
          .hasSizeGreaterThan(10)
          .isEqualTo(all);
      assertThat(schemaOf(ours, emitters).tableIds()).isEmpty();
      assertThat(schemaOf(ours, other).tableIds()).isEqualTo(all);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TYPE later AS ENUM ('x')",
        "ALTER TYPE mood ADD VALUE 'happy'",
        "CREATE TYPE old AS ENUM ('x'); ALTER TYPE old RENAME TO young",
        "SELECT 1"
      })
  void aConnectionKnowsTheTypesThatStocksWould(String change) throws Exception {
    dialectOf(hooked).openJdbcConnection().close();
    postgres.execute(change);
    try (PostgresConnection theirs = dialectOf(source()).openJdbcConnection();
        PostgresConnection own = dialectOf(hooked).openJdbcConnection()) {
      assertThat(typesOf(own)).containsKey("mood").isEqualTo(typesOf(theirs));
      String name = "meanwhile" + Math.abs(change.hashCode() % 1000);
      postgres.execute("CREATE DOMAIN " + name + " AS int");
      assertThat(own.getTypeRegistry().get(name))
          .hasToString(theirs.getTypeRegistry().get(name).toString());
    }
  }

  @Test
  void aConnectionThatCannotBeOpenedIsNotTriedAgainByStock() throws Exception {
    PostgresDialect absent = dialectOf(source("absent"));
    PostgresSourceConfig config = configOf(absent);

    assertThatThrownBy(
            () ->
                new Catalog(new Subtask(CacheOptions.DEFAULTS))
                    .open(
                        config,
                        absent.getPooledDataSourceFactory(),
                        () -> {
                          throw new AssertionError("Stock was asked to connect too");
                        }))
        .rootCause()
        .hasMessageContaining("database \"absent\" does not exist");
  }

  @ParameterizedTest
  @CsvSource({"false, 1", "true, 0"})
  void aChunkThatStartsAfterItsJobHasStoppedLeavesNoLock(boolean ours, String locks)
      throws Exception {
    PostgresDialect dialect = dialectOf(source());
    SnapshotSplit chunk = wholeOfAxb(dialect);
    PostgresSourceFetchTaskContext context = contextFor(dialect, chunk);
    context.close();
    try {
      (ours ? new ChunkTask(chunk, null) : new PostgresScanFetchTask(chunk)).execute(context);

      assertThat(postgres.query("SELECT count(*) FROM pg_locks WHERE relation = 'axb'::regclass"))
          .containsExactly(locks);
    } finally {
      context.close();
    }
  }

  @Test
  void aChunkWhoseJobStopsJustBeforeItsQueryLeavesNoLock() throws Exception {
    PostgresDialect dialect = dialectOf(source());
    SnapshotSplit chunk = wholeOfAxb(dialect);
    PostgresSourceFetchTaskContext context = contextFor(dialect, chunk);
    List<Connection> renewed = new ArrayList<>();
    try {
      new ChunkQuery(null, configOf(dialect), null, new ChunkPlans(null), null)
          .around(
              context,
              chunk.getTableId(),
              () -> {
                context.close();
                renewed.add(context.getConnection().connection());
                renewed.get(0).setAutoCommit(false);
                renewed.get(0).createStatement().execute("SELECT * FROM axb");
              });
      context.getConnection().rollback();

      assertThat(postgres.query("SELECT count(*) FROM pg_locks WHERE relation = 'axb'::regclass"))
          .containsExactly("0");
    } finally {
      renewed.forEach(IOUtils::closeQuietly);
    }
  }

  private static SnapshotSplit wholeOfAxb(PostgresDialect dialect) throws Exception {
    TableId table = new TableId(null, "public", "axb");
    try (PostgresConnection database = dialect.openJdbcConnection()) {
      return new SnapshotSplit(
          table,
          "public.axb:0",
          org.apache.flink.table.types.logical.RowType.of(
              new org.apache.flink.table.types.logical.LogicalType[] {
                new org.apache.flink.table.types.logical.DecimalType(9, 2)
              },
              new String[] {"n"}),
          null,
          null,
          null,
          Map.of(table, dialect.queryTableSchema(database, table)));
    }
  }

  private static PostgresSourceFetchTaskContext contextFor(
      PostgresDialect dialect, SnapshotSplit chunk) throws Exception {
    Fields.write(configOf(dialect), "skipSnapshotBackfill", true);
    PostgresSourceFetchTaskContext context =
        (PostgresSourceFetchTaskContext) dialect.createFetchTaskContext(configOf(dialect));
    context.configure(chunk);
    return context;
  }

  private static Map<String, String> typesOf(PostgresConnection connection) throws Exception {
    Map<String, String> types = new TreeMap<>();
    ((Map<?, ?>) Fields.read(connection.getTypeRegistry(), "nameToType", Map.class))
        .forEach((name, type) -> types.put(name.toString(), type.toString()));
    return types;
  }

  /** Does what the pipeline connector's method of this name does. */
  private static Table getTableSchema(PostgresDialect dialect, PostgresConnection jdbc, TableId id)
      throws Throwable {
    return schemaOf(dialect, jdbc).tableFor(id);
  }

  private static PostgresSourceConfig configOf(PostgresDialect dialect)
      throws ReflectiveOperationException {
    return Fields.read(dialect, "sourceConfig", PostgresSourceConfig.class);
  }

  /** Each release's {@code newSchema} has another return type. */
  private static PostgresSchema schemaOf(PostgresDialect dialect, PostgresConnection jdbc)
      throws Throwable {
    PostgresConnectorConfig config = configOf(dialect).getDbzConnectorConfig();
    TypeRegistry types = jdbc.getTypeRegistry();
    MethodHandle newSchema =
        MethodHandles.lookup()
            .unreflect(
                PostgresObjectUtils.class.getMethod(
                    "newSchema",
                    PostgresConnection.class,
                    PostgresConnectorConfig.class,
                    TypeRegistry.class,
                    TopicSelector.class,
                    PostgresValueConverter.class));
    return (PostgresSchema)
        newSchema.invoke(
            jdbc,
            config,
            types,
            PostgresTopicSelector.create(config),
            PostgresValueConverter.of(config, UTF_8, types));
  }

  private static String describe(ThrowingSupplier<Table> read) throws Throwable {
    try {
      Table table = read.get();
      return table
          + " "
          + new FlinkJsonTableChangeSerializer().serialize(new TableChanges().create(table));
    } catch (RuntimeException e) {
      return e.toString();
    }
  }

  private static PostgresDialect dialectOf(Object source) throws ReflectiveOperationException {
    return Fields.read(source, "dataSourceDialect", PostgresDialect.class);
  }

  private static Source<Event, ?, ?> source() {
    return source("dialect");
  }

  private static Source<Event, ?, ?> source(String database) {
    return StandInPostgresFactory.source(
        Map.of(
            "hostname",
            "127.0.0.1",
            "port",
            Integer.toString(postgres.port()),
            "username",
            DatabaseServer.USER,
            "password",
            "",
            "tables",
            database + ".\\.*",
            "slot.name",
            "unused"),
        new StandInDeserializer());
  }
}
