package io.schemacache.postgres;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConnection;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.postgres.catalog.ParsedConfig;
import io.schemacache.postgres.fix.PostgresFixes;
import io.schemacache.postgres.fix.chunk.FixedContext;
import io.schemacache.postgres.fix.position.EarlySlotCommit;
import io.schemacache.postgres.fix.table.ServerCheck;
import io.schemacache.postgres.fix.value.TextTypes;
import io.schemacache.postgres.pgoutput.PgoutputSession;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.source.meta.offset.Offset;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.reader.external.FetchTask;
import org.apache.flink.cdc.connectors.base.source.reader.external.JdbcSourceFetchTaskContext;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.jspecify.annotations.Nullable;

/**
 * The connector's dialect, through which it opens its connections and makes its readers, with our
 * additions in both.
 */
final class HookedDialect extends PostgresDialect {
  private static final long serialVersionUID = 1L;

  private final transient PostgresDialect stock;
  private final transient Consumer<PostgresConnection> textTypes;
  private transient volatile PostgresAdditions additions;

  private HookedDialect(
      PostgresDialect stock, PostgresSourceConfig config, PostgresAdditions additions) {
    super(config);
    this.stock = stock;
    this.textTypes = TextTypes.installer(config);
    this.additions = additions;
  }

  /**
   * Puts one into a source that is about to make a reader or an enumerator. Returns its settings.
   */
  static PostgresSourceConfig install(Object source, PostgresAdditions additions)
      throws ReflectiveOperationException {
    Object current = Fields.read(source, "dataSourceDialect", Object.class);
    PostgresSourceConfig config = Fields.read(current, "sourceConfig", PostgresSourceConfig.class);
    if (current instanceof HookedDialect) {
      ((HookedDialect) current).additions = additions; // A restarted enumerator keeps its source.
      Fields.write(current, "schema", null); // That has the tables as they were at the first start.
      return config;
    }
    if (current.getClass() != PostgresDialect.class) {
      throw new ReflectiveOperationException(
          "The source's dialect is " + current.getClass().getName());
    }
    HookedDialect ours = new HookedDialect((PostgresDialect) current, config, additions);
    if (additions.catalog.isOn()) {
      ParsedConfig.install(source, config);
    }
    for (java.lang.reflect.Field slot : Fields.holding(source, current)) {
      slot.set(source, ours);
    }
    return config;
  }

  @Override
  public JdbcConnection openJdbcConnection(JdbcSourceConfig config) {
    return additions.catalog.open(
        config, getPooledDataSourceFactory(), () -> super.openJdbcConnection(config));
  }

  /**
   * Of this method's callers, only the pipeline connector's emitter uses the tables that it reads.
   */
  @Override
  public PostgresConnection openJdbcConnection() {
    PostgresConnection connection = additions.catalog.askingByName(super.openJdbcConnection());
    textTypes.accept(connection);
    return connection;
  }

  @Override
  public List<TableId> discoverDataCollections(JdbcSourceConfig config) {
    return ServerCheck.forSnapshot(
        this,
        (PostgresSourceConfig) config,
        additions.options,
        super.discoverDataCollections(config));
  }

  @Override
  public TableChange queryTableSchema(JdbcConnection jdbc, TableId table) {
    return additions.catalog.querying(table, () -> super.queryTableSchema(jdbc, table));
  }

  @Override
  public JdbcSourceFetchTaskContext createFetchTaskContext(JdbcSourceConfig config) {
    PostgresFixes fixes = additions.fixes();
    return new FixedContext(config, this, fixes) {

      @Override
      public void configure(SourceSplitBase split) {
        fixes.configure(
            this,
            split,
            amended -> {
              super.configure(amended);
              additions.catalog.adopt(this, split);
            });
        if (split.isStreamSplit()) {
          additions.plan(
              () ->
                  PgoutputSession.attach(this, additions.supervisor, additions.structsStayPrivate));
        }
      }
    };
  }

  @Override
  public FetchTask<SourceSplitBase> createFetchTask(SourceSplitBase split) {
    return additions.fixes().taskFor(split, this, super::createFetchTask);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint, @Nullable Offset offset) throws Exception {
    if (EarlySlotCommit.mayCommit(offset)) {
      super.notifyCheckpointComplete(checkpoint, offset);
    }
  }

  private Object writeReplace() {
    return stock;
  }
}
