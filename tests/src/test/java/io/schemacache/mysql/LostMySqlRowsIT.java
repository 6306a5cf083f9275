package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.LostRows;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SideBySide.Side;
import io.schemacache.testkit.Soak;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.SteeredJob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.connectors.mysql.source.events.BinlogSplitUpdateAckEvent;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.hooks.SnapshotPhaseHooks;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.util.function.SerializableFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which the stock MySQL source loses rows, each made to happen on a real server. */
class LostMySqlRowsIT extends LostRows {
  private static final String PARTIAL_UPDATE =
      "SET binlog_row_value_options = PARTIAL_JSON;"
          + " UPDATE %s SET v = 1, doc = JSON_SET(doc, '$.state', 'paid')";
  private static final String CARTS =
      "CREATE TABLE %s (id INT PRIMARY KEY, v INT, doc JSON);"
          + " INSERT INTO %<s VALUES (1, 0, JSON_OBJECT('state', 'open', 'pad', REPEAT('p', 200)))";
  private static final String PREPARE =
      "XA START 'x'; UPDATE t SET v = 5 WHERE id IN (1, 2); UPDATE t SET v = 6 WHERE id = 1;"
          + " DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (4, 0); XA END 'x'; XA PREPARE 'x'";

  private MySqlServer mysql;
  private String database;
  private StartupOptions afterSetUp;

  @BeforeAll
  void startServer() throws Exception {
    mysql = Shared.mysql(MySqlServer.gtids());
  }

  @ParameterizedTest
  @EnumSource
  @Tag("restore-inside-event")
  void aRestoreFromInsideARowsEventGivesItsOtherRowsOnce(Side side) throws Exception {
    try (SteeredJob job = job("")) {
      execute(insert(1, 100));
      job.holdAfter(20);
      job.start(logSource(side));
      job.restore(logSource(side), job.crashWhenHeld());

      if (Release.atLeast("3.4") && !Release.atLeast("3.6")) {
        assertOnlyStockIsWrong(side, job);
      } else {
        assertThat(job.wrongRows()).isEmpty();
      }
      assertThat(side == Side.STOCK || job.rows.changes() == 100).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  void changesDuringTheSnapshotOfATextKeyArrive(Side side) throws Exception {
    changeDuringTheSnapshot(side, "VARCHAR(9)", LostRows::textKey);
  }

  /** Stock stalls here on 3.5, and no test can wait for what never comes. */
  @Test
  @Tag("second-chunk")
  void aChunkThatWaitedBehindAnotherGetsItsBackfill() throws Exception {
    changeDuringTwoChunksOfOneReader(Side.OURS, true);
  }

  /** Stock's splitter compares the bytes' hash codes, so its chunks, and its loss, vary by run. */
  @Test
  void changesDuringTheSnapshotOfABinaryKeyArrive() throws Exception {
    changeDuringTheSnapshot(Side.OURS_UNPLANNED, "BINARY(16)", "UNHEX(MD5(%d))"::formatted);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("compressed-transaction")
  void aCompressedTransactionStopsTheJob(Side side) throws Exception {
    try (SteeredJob job = job("")) {
      execute("SET binlog_transaction_compression = ON; " + insert(1, 100));
      execute(insert(101, 101));

      job.start(logSource(side));

      if (side == Side.STOCK) {
        // This class path has zstd. Without it, stock's binlog thread dies and the job idles.
        assertThat(job.wrongRows()).hasSize(100);
      } else {
        assertThat(job.failure())
            .contains("is compressed", "binlog_transaction_compression to OFF", "with a snapshot");
        assertThat(job.rows.values()).isEmpty();
      }
    }
  }

  @Test
  void aCompressedTransactionInAChunksBackfillStopsTheJob() throws Exception {
    try (SteeredJob job = job(insert(1, 100))) {
      job.start(
          snapshotSource(
              Side.OURS,
              1000,
              executing(chunk -> "SET binlog_transaction_compression = ON; UPDATE t SET v = 1")));

      assertThat(job.failure()).contains("is compressed");
      assertThat(job.rows.values()).isEmpty();
    }
  }

  @Test
  void aServerThatCompressesIsRefusedBeforeTheSnapshot() throws Exception {
    try (SteeredJob job = job(insert(1, 3))) {
      mysql.execute("SET GLOBAL binlog_transaction_compression = ON");
      job.start(snapshotSource(Side.OURS, 1000, chunk -> {}));

      assertThat(job.failure()).contains("SET PERSIST binlog_transaction_compression = OFF");
      assertThat(job.rows.values()).isEmpty();
    } finally {
      mysql.execute("SET GLOBAL binlog_transaction_compression = OFF");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("partial-json")
  void aPartialJsonUpdateStopsTheJob(Side side) throws Exception {
    try (SteeredJob job = job(CARTS.formatted("carts"), "carts")) {
      job.start(snapshotSource(side, 1000, chunk -> {}));
      job.awaitCaughtUp();
      execute(PARTIAL_UPDATE.formatted("carts"));
      execute(insert(1, 1));

      if (side == Side.STOCK) {
        assertThat(job.wrongRows()).containsExactly("carts:1");
      } else {
        assertThat(job.failure())
            .contains(database + ".carts", "binlog_row_value_options", "with a snapshot")
            .doesNotContain("paid");
        assertThat(job.rows.values()).containsOnlyKeys("carts:1");
      }
    }
  }

  @Test
  void whatHappensToATableThatIsNotCapturedStopsNothing() throws Exception {
    try (SteeredJob job = job("CREATE DATABASE elsewhere; " + CARTS.formatted("elsewhere.carts"))) {
      execute(PARTIAL_UPDATE.formatted("elsewhere.carts"));
      execute(
          "XA START 'y'; DELETE FROM elsewhere.carts; XA END 'y'; XA PREPARE 'y'; XA ROLLBACK 'y'");
      job.start(logSource(Side.OURS));

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  @Tag("xa-rollback")
  void aRolledBackXaTransactionIsUndone(Side side) throws Exception {
    try (SteeredJob job = job("")) {
      execute(insert(1, 3));
      execute(
          "XA START 'x'; INSERT INTO t VALUES (9, 9); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'");
      execute(PREPARE + "; XA ROLLBACK 'x'");
      job.start(logSource(side));

      assertOnlyStockIsWrong(side, job);
      assertThat(job.rows.changes()).isEqualTo(side == Side.STOCK ? 9 : 14);
    }
  }

  @Test
  void anXaRollbackIsUndoneAcrossRestoresAndBinlogFiles() throws Exception {
    try (SteeredJob job = job("")) {
      execute(insert(1, 3));
      execute(PREPARE);
      execute(insert(5, 5) + "FLUSH BINARY LOGS; XA ROLLBACK 'x'");
      job.holdAfter(9);
      job.start(logSource(Side.OURS, 1));
      String afterPrepare = job.crashWhenHeld();

      job.steering.holdWhen(reader -> !job.rows.values().containsKey("t:4"));
      job.restore(logSource(Side.OURS, 1), afterPrepare);
      job.restore(logSource(Side.OURS, 1), job.crashWhenHeld());

      assertThat(job.wrongRows()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestoreAfterEachChangeOfAnXaTransactionAndOfItsRollbackGivesEachOnce(boolean gtids)
      throws Exception {
    if (!gtids) {
      setGtidModes("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
    }
    try (SteeredJob job = job("")) {
      execute(insert(1, 3));
      execute(PREPARE + "; XA ROLLBACK 'x'");
      String checkpoint = null;
      for (int changes : List.of(4, 6, 8, 9, 12, 13)) {
        job.holdAfter(changes);
        job.restore(logSource(Side.OURS, 1), checkpoint);
        checkpoint = job.crashWhenHeld();
      }

      job.restore(logSource(Side.OURS, 1), checkpoint);

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isEqualTo(13);
    } finally {
      if (!gtids) {
        setGtidModes("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
      }
    }
  }

  @Test
  void aRollbackThatIsTooLargeToKeepIsUndoneLastChangeFirst() throws Exception {
    try (SteeredJob job = job("ALTER TABLE t ADD pad MEDIUMTEXT")) {
      execute(
          "XA START 'x'; "
              + insert("t", 1, 400, id -> id + ", 0, REPEAT('p', 4000)")
              + "UPDATE t SET v = 1 WHERE id > 0; UPDATE t SET id = id + 400 WHERE id > 300; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x'");
      job.holdAfter(1500);
      job.start(logSource(Side.OURS));

      job.restore(logSource(Side.OURS), job.crashWhenHeld());

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isEqualTo(2000);
    }
  }

  /** The first chunk's backfill has the prepared rows, and the later chunks never see them. */
  @ParameterizedTest
  @ValueSource(strings = {"t:0", "t:1"})
  void anXaTransactionThatIsPreparedInTheSnapshotIsUndoneOnlyWhereItArrived(String during)
      throws Exception {
    try (SteeredJob job = job(insert(1, 29))) {
      job.start(
          snapshotSource(
              Side.OURS,
              10,
              executing(
                  chunk ->
                      chunk.endsWith(during)
                          ? "XA START 'x'; UPDATE t SET v = 5 WHERE id IN (1, 11, 21); DELETE FROM t WHERE id IN (2, 12, 22); XA END 'x'; XA PREPARE 'x'"
                          : "UPDATE t SET v = v + 1 WHERE id = 3")));
      job.awaitCaughtUp();
      job.holdAfter(0);
      job.restore(snapshotSource(Side.OURS, 10, chunk -> {}), job.crashWhenHeld());

      execute("XA ROLLBACK 'x'");

      assertThat(job.wrongRows()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  void anXaRollbackWhosePrepareCameBeforeTheJobAndIsPurgedChangesNothing(Side side)
      throws Exception {
    try (SteeredJob job = job(insert(1, 3))) {
      execute(PREPARE);
      purgeBinlog();
      notePosition();
      execute("XA ROLLBACK 'x'");
      job.start(logSource(side));

      job.awaitCaughtUp();

      assertThat(job.rows.changes()).isZero();
    }
  }

  @Test
  void anXaRollbackWhoseRowsHaveArrivedAndArePurgedStopsTheJob() throws Exception {
    try (SteeredJob job = job("")) {
      execute(insert(1, 3));
      execute(PREPARE);
      execute("FLUSH BINARY LOGS");
      job.start(logSource(Side.OURS));
      job.awaitCaughtUp();
      job.holdAfter(0);
      String checkpoint = job.crashWhenHeld();
      String current = mysql.query("SHOW MASTER STATUS").get(0);
      mysql.execute("PURGE BINARY LOGS TO '" + current + "'");
      execute("XA ROLLBACK 'x'");

      job.restore(logSource(Side.OURS), checkpoint);

      assertThat(job.failure()).contains("XA PREPARE is gone", "binlog_expire_logs_seconds");
    }
  }

  private void purgeBinlog() throws Exception {
    execute("FLUSH BINARY LOGS");
    execute("PURGE BINARY LOGS TO '%s'".formatted(mysql.query("SHOW MASTER STATUS").get(0)));
  }

  /** A restored reader's first heartbeat comes before the rows that it has to skip. */
  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("heartbeat-position")
  void aRestoreFromAHeartbeatInsideATransactionRepeatsNoRow(Side side) throws Exception {
    Map<String, String> options =
        Map.of("debezium.max.batch.size", "1", "debezium.heartbeat.interval.ms", "1");
    try (SteeredJob job = job("")) {
      job.start(source(side, options, chunk -> {}));
      job.awaitCaughtUp();
      job.holdAfter(5);
      execute(insert(1, 10));
      String inside = job.crashWhenHeld();
      holdAtTheNextOffset(job);
      job.restore(source(side, options, chunk -> {}), inside);
      job.restore(source(side, options, chunk -> {}), job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    }
  }

  @Test
  void anXaTransactionIsUndoneAfterARestoreFromAHeartbeat() throws Exception {
    Map<String, String> options = Map.of("debezium.heartbeat.interval.ms", "1");
    try (SteeredJob job = job("")) {
      job.start(source(Side.OURS, options, chunk -> {}));
      job.awaitCaughtUp();
      execute("XA START 'x'; " + insert(1, 3) + "XA END 'x'; XA PREPARE 'x'");
      job.await("the prepared rows", () -> job.rows.changes() == 3);
      holdAtTheNextOffset(job);
      job.await(
          "a heartbeat",
          () -> {
            mysql.tick("FLUSH BINARY LOGS");
            return job.steering.isHeld();
          });
      job.restore(source(Side.OURS, options, chunk -> {}), job.crashWhenHeld());
      execute("XA ROLLBACK 'x'");

      assertThat(job.wrongRows()).isEmpty();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static void holdAtTheNextOffset(SteeredJob job) {
    AtomicReference<Object> first = new AtomicReference<>();
    job.steering.holdWhen(
        reader ->
            reader.snapshotState(0).stream()
                .map(split -> ((MySqlBinlogSplit) split).getStartingOffset())
                .anyMatch(offset -> !first.compareAndSet(null, offset) && first.get() != offset));
  }

  /** The added table's watermark lies behind changes that the job has yet to read. */
  @Test
  void aTableThatIsAddedWithoutGtidsCostsTheOthersNoChange() throws Exception {
    setGtidModes("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
    mysql.execute("RESET MASTER");
    try (SteeredJob job =
        job("CREATE TABLE u (id INT PRIMARY KEY, v INT); INSERT INTO u VALUES (1, 0)", "u")) {
      job.start(source(Side.OURS, Map.of("tables", ".t"), chunk -> {}));
      job.awaitCaughtUp();
      job.holdAfter(0);
      String checkpoint = job.crashWhenHeld();
      execute(insert(1, 300));
      passOneAnswer(job);

      job.restore(
          source(Side.OURS, Map.of("tables", ".[tu]", "debezium.max.batch.size", "1"), chunk -> {}),
          checkpoint);
      job.await(
          "the added table",
          () -> {
            job.checkpoint();
            return job.rows.values().containsKey("u:1");
          });
      job.checkpoint();

      assertThat(job.wrongRows()).isEmpty();
    } finally {
      setGtidModes("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("rolled-back-chunk")
  void aTaskFailureJustAfterATableWasAddedCostsItNoChange(Side side) throws Exception {
    try (SteeredJob job =
        job("CREATE TABLE u (id INT PRIMARY KEY, v INT); INSERT INTO u VALUES (1, 0)", "u")) {
      job.allowFailures(2);
      job.start(source(side, Map.of("tables", ".t"), chunk -> {}));
      job.awaitCaughtUp();
      job.holdAfter(0);
      String checkpoint = job.crashWhenHeld();
      AtomicInteger added = passOneAnswer(job);
      job.restore(source(side, Map.of("tables", ".[tu]"), chunk -> {}), checkpoint);
      job.await("the added table", () -> added.get() == 1);

      job.failTask();
      job.steering.release();
      if (side == Side.OURS) {
        job.await("the table to be added again", () -> added.get() == 2);
      }
      job.await("its row", () -> job.rows.values().containsKey("u:1"));
      execute("UPDATE u SET v = 1");

      assertOnlyStockIsWrong(side, job);
    }
  }

  /**
   * Flink CDC 3.2 may ask the reader twice to take in an added table, and fails at the second
   * answer. Returns the count of the answers that enumerators have had.
   */
  private static AtomicInteger passOneAnswer(SteeredJob job) {
    AtomicInteger answers = new AtomicInteger();
    job.steering.onEnumerator =
        enumerator -> {
          AtomicBoolean answered = new AtomicBoolean();
          return Forwarding.to(SplitEnumerator.class, enumerator)
              .on(
                  "handleSourceEvent",
                  (arguments, call) -> {
                    if (!(arguments[1] instanceof BinlogSplitUpdateAckEvent)) {
                      call.call();
                    } else if (!answered.getAndSet(true)) {
                      call.call();
                      answers.incrementAndGet();
                    }
                    return null;
                  })
              .build();
        };
    return answers;
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  void aRestoreFromInsideAnXaTransactionWithoutGtidsSkipsNoRow(Side side) throws Exception {
    setGtidModes("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
    try (SteeredJob job = job("")) {
      execute(
          "XA START 'x'; "
              + insert(1, 30)
              + insert(31, 35)
              + "XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'");
      job.holdAfter(10);
      job.start(logSource(side));
      job.restore(logSource(side), job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    } finally {
      setGtidModes("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    }
  }

  /** The second server has had GTIDs, and still reports them. */
  @ParameterizedTest
  @CsvSource({"STOCK, false", "OURS, false", "STOCK, true", "OURS, true"})
  @Tag("backfill-without-gtids")
  void changesDuringTheSnapshotOfAServerWithoutGtidsArrive(Side side, boolean hadGtids)
      throws Exception {
    mysql.execute("CREATE DATABASE numbered; DROP DATABASE numbered");
    setGtidModes("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
    if (!hadGtids) {
      mysql.execute("RESET MASTER");
    }
    try (SteeredJob job = job(insert(1, 5))) {
      // One row of each chunk changes after it has been read.
      job.start(
          snapshotSource(
              side,
              2,
              executing(
                  chunk ->
                      "UPDATE t SET v = 1 WHERE id = 1 + 2 * " + chunk.replaceAll(".*:", ""))));
      assertThat(job.wrongRows().isEmpty())
          .isEqualTo(side != Side.STOCK || (!hadGtids && Release.atLeast("3.4")));
    } finally {
      setGtidModes("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    }
  }

  /** Stock would drop the test's marks too, and no test can wait for what never comes. */
  @Test
  void aRestoreOnAServerThatHasHadGtidsGivesTheShorterTransactions() throws Exception {
    try (SteeredJob job = job("")) {
      setGtidModes("ON_PERMISSIVE", "OFF_PERMISSIVE", "OFF");
      // What latest-offset would take from such a server.
      try (Connection connection = mysql.connect();
          ResultSet status = connection.createStatement().executeQuery("SHOW MASTER STATUS")) {
        status.next();
        afterSetUp =
            StartupOptions.specificOffset(
                BinlogOffset.builder()
                    .setBinlogFilePosition(status.getString(1), status.getLong(2))
                    .setGtidSet(status.getString(5))
                    .build());
      }
      execute("BEGIN; " + insert(1, 1) + insert(2, 2) + insert(3, 3) + "COMMIT");
      job.holdAfter(3);
      job.start(logSource(Side.OURS));
      String checkpoint = job.crashWhenHeld();
      execute(insert(4, 4));
      job.restore(logSource(Side.OURS), checkpoint);

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isEqualTo(4);
    } finally {
      setGtidModes("OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    }
  }

  private void setGtidModes(String... steps) throws SQLException {
    for (String mode : steps) {
      mysql.execute("SET GLOBAL gtid_mode = " + mode);
    }
  }

  @Test
  void writersAndRestoresLeaveTheSinkEqualToTheDatabase() throws Exception {
    Soak.run(
        mysql,
        true,
        (soak, checkpoint) -> {
          MySqlSource<Event> stock =
              MySqlSources.builder(mysql, soak.schema(), new StandInDeserializer())
                  .splitSize(Soak.CHUNK_SIZE)
                  .build();
          return soak.submit(
              cluster, soak.cached() ? CachingSource.wrap(stock) : stock, checkpoint);
        });
  }

  @Override
  protected void alignLog(boolean recording) throws SQLException {
    mysql.execute("RESET MASTER");
  }

  @Override
  protected DatabaseServer server() {
    return mysql;
  }

  @Override
  protected String createDatabase(String name, String sql) throws SQLException {
    database = name;
    mysql.execute("CREATE DATABASE %s; USE %<s; %s".formatted(name, sql).strip());
    notePosition();
    return name;
  }

  @Override
  protected Source<Event, ?, ?> source(Side side, Map<String, String> options, ChunkHook hook) {
    Properties debezium = debezium(2048);
    MySqlSourceBuilder<Event> builder = builder(side);
    options.forEach(
        (key, value) -> {
          switch (key) {
            case "scan.incremental.snapshot.chunk.size" ->
                builder.splitSize(Integer.parseInt(value));
            case "scan.incremental.snapshot.backfill.skip" -> builder.skipSnapshotBackfill(true);
            case "chunk-meta.group.size" -> builder.splitMetaGroupSize(Integer.parseInt(value));
            case "tables" -> builder.tableList(database + value).scanNewlyAddedTableEnabled(true);
            default -> debezium.setProperty(key.substring("debezium.".length()), value);
          }
        });
    MySqlSource<Event> source = builder.debeziumProperties(debezium).build();
    SnapshotPhaseHooks hooks = new SnapshotPhaseHooks();
    hooks.setPreHighWatermarkAction(
        (connection, chunk) -> {
          try {
            hook.run(chunk.splitId());
          } catch (Exception e) {
            throw new SQLException(e);
          }
        });
    source.setSnapshotHooks(hooks);
    return side == Side.STOCK ? source : CachingSource.wrap(source);
  }

  @Override
  protected ChunkHook executing(SerializableFunction<String, String> sql) {
    int port = mysql.port();
    String use = "USE " + database + "; ";
    return chunk -> {
      try (Connection connection = MySqlServer.connect(port);
          Statement statement = connection.createStatement()) {
        statement.execute((use + sql.apply(chunk)).strip());
      }
    };
  }

  private void execute(String sql) throws Exception {
    executing(chunk -> sql).run("");
  }

  private void notePosition() throws SQLException {
    try (Connection connection = mysql.connect();
        ResultSet status = connection.createStatement().executeQuery("SHOW MASTER STATUS")) {
      status.next();
      afterSetUp =
          mysql.query("SELECT @@gtid_mode").contains("ON")
              ? StartupOptions.specificOffset(status.getString(5))
              : StartupOptions.specificOffset(status.getString(1), status.getLong(2));
    }
  }

  private Source<Event, ?, ?> logSource(Side side) {
    return logSource(side, 10);
  }

  /** Returns a source that reads the binlog from the end of the set-up, in small batches. */
  private Source<Event, ?, ?> logSource(Side side, int batch) {
    MySqlSource<Event> source =
        builder(side).startupOptions(afterSetUp).debeziumProperties(debezium(batch)).build();
    return side == Side.STOCK ? source : CachingSource.wrap(source);
  }

  private MySqlSourceBuilder<Event> builder(Side side) {
    return MySqlSources.builder(
        mysql,
        database,
        side == Side.OURS_UNPLANNED
            ? CachingDeserializer.builder(new StandInDeserializer()).binlogEnabled(false).build()
            : new StandInDeserializer());
  }

  private static Properties debezium(int batch) {
    Properties debezium = new Properties();
    debezium.setProperty("connect.keep.alive", "false"); // Stock would wait for it, chunk by chunk.
    debezium.setProperty("poll.interval.ms", "20");
    debezium.setProperty("max.batch.size", Integer.toString(batch));
    return debezium;
  }
}
