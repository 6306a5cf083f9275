package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.LostRows;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.StandInPostgresFactory;
import io.schemacache.testkit.SteeredJob;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.base.source.IncrementalSource;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.base.source.utils.hooks.SnapshotPhaseHooks;
import org.apache.flink.util.function.SerializableFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** The ways in which the stock Postgres source loses rows, each made to happen on a real server. */
class LostPostgresRowsIT extends LostRows {
  private static final String FROM_SLOT = "committed-offset";

  /** A transaction that one hook opens and a later one commits. */
  private static volatile Connection open;

  private PostgresServer postgres;

  @BeforeAll
  void startServer() throws Exception {
    postgres = isPgoutput() ? Shared.postgres() : Shared.postgres(PostgresServer.WITH_DECODERBUFS);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("early-slot-commit")
  void aCheckpointFromTheSnapshotDoesNotMoveTheSlot(Side side) throws Exception {
    Map<String, String> options = Map.of("scan.lsn-commit.checkpoints-num-delay", "3");
    try (SteeredJob job = job(insert(1, 10))) {
      job.holdAfter(0);
      job.start(source(side, options));
      job.awaitHeld();
      job.checkpoint();
      job.steering.release();
      job.awaitCaughtUp();
      job.checkpoint();
      job.checkpoint();
      job.holdAfter(0);
      job.awaitHeld();
      postgres.execute(insert(11, 110));
      postgres.execute(insert(111, 111));
      awaitReceived(job);
      job.restore(source(side, options), job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("restore-position")
  void aRestoreFromACommitGivesTheNextTransactionsFirstRow(Side side) throws Exception {
    try (SteeredJob job = jobWithSlot()) {
      // No row of the first is captured, so its heartbeat comes at its commit.
      postgres.execute("CREATE SCHEMA other; CREATE TABLE other.t (id int)");
      postgres.execute(
          "BEGIN; INSERT INTO other.t VALUES (1); COMMIT; BEGIN; " + insert(1, 2) + "COMMIT");
      job.steering.holdWhen(LostPostgresRowsIT::hasSeenACommit);
      job.start(logSource(side));
      job.restore(logSource(side), job.crashWhenHeld());

      assertThat(job.wrongRows().isEmpty()).isEqualTo(side != Side.STOCK || !isPgoutput());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRestoreGivesARowThatWasWrittenEarlierAndCommittedLater(Side side) throws Exception {
    try (SteeredJob job = jobWithSlot()) {
      try (Connection slow = begin(postgres.connect(), insert(1, 1))) {
        postgres.execute(insert(2, 2));
        slow.commit();
      }
      job.holdAfter(1);
      job.start(logSource(side));
      job.restore(logSource(side), job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  void aRestoreFromInsideACopyGivesItsOtherRowsOnce(Side side) throws Exception {
    try (SteeredJob job = jobWithSlot();
        Connection connection = postgres.connect()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY t FROM STDIN (FORMAT csv)", new StringReader("1,0\n2,0\n3,0\n4,0\n"));
      job.holdAfter(1);
      job.start(logSource(side));
      String first = job.crashWhenHeld();
      if (side != Side.STOCK) {
        job.holdAfter(3);
        job.restore(logSource(side), first);
      }

      job.restore(logSource(side), side == Side.STOCK ? first : job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    }
  }

  @Test
  void aRestoreAfterEachChangeOfOverlappingTransactionsGivesEachOnce() throws Exception {
    try (SteeredJob job = jobWithSlot()) {
      postgres.execute("BEGIN; " + insert(1, 1) + "COMMIT; BEGIN; " + insert(2, 2) + "COMMIT");
      try (Connection slow = begin(postgres.connect(), insert(3, 4))) {
        postgres.execute(insert(5, 5));
        begin(slow, insert(6, 6)).commit();
      }
      String checkpoint = null;
      for (int changes = 1; changes <= 6; changes++) {
        job.holdAfter(changes);
        job.restore(logSource(Side.OURS), checkpoint);
        checkpoint = job.crashWhenHeld();
      }
      job.restore(logSource(Side.OURS), checkpoint);

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isEqualTo(6);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("keep-alive")
  void aKeepAliveInsideALongTransactionConfirmsNothing(Side side) throws Exception {
    Map<String, String> options =
        Map.of(
            "scan.startup.mode", FROM_SLOT,
            "debezium.max.batch.size", "100",
            "debezium.max.queue.size", "200");
    try (SteeredJob job = job("ALTER TABLE t ADD pad text");
        Connection slow = postgres.connect()) {
      job.start(source(side, options));
      job.awaitCaughtUp();
      // More than the sockets hold, so that the server answers the client in the middle of it.
      begin(slow, "INSERT INTO t SELECT n, 0, repeat('x', 8000) FROM generate_series(2, 3000) n");
      job.awaitCaughtUp();
      job.holdAfter(0);
      job.awaitHeld();
      String checkpoint = job.checkpoint();
      postgres.execute(insert(1, 1));
      slow.commit();
      job.await(
          "the server to wait for the client",
          () -> isTrue("bool_or(wait_event = 'WalSenderWriteData') FROM pg_stat_activity"));
      String now = postgres.query("SELECT max(reply_time) FROM pg_stat_replication").get(0);
      job.await(
          "the client to ask for a keep-alive",
          () -> isTrue("max(reply_time) <> '" + now + "' FROM pg_stat_replication"));
      job.steering.release();
      job.awaitCaughtUp();
      awaitReceived(job);
      job.crash();
      job.restore(source(side, options), checkpoint);

      assertOnlyStockIsWrong(side, job);
    }
  }

  @Test
  void anIdleSlotStillMovesPastTheLogOfOtherDatabases() throws Exception {
    try (SteeredJob job = jobWithSlot()) {
      job.start(logSource(Side.OURS));
      job.awaitCaughtUp();
      try (Connection other = PostgresServer.connect(postgres.port(), "postgres")) {
        begin(other, "CREATE TABLE elsewhere AS SELECT 1").commit();
      }
      String end = postgres.query("SELECT pg_current_wal_lsn()").get(0);
      job.await(
          "the slot to move",
          () -> {
            job.checkpoint();
            return isTrue("confirmed_flush_lsn >= '" + end + "' FROM pg_replication_slots");
          });
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("commit-order")
  void aTransactionThatIsOpenAcrossAChunksWatermarkArrivesOnce(Side side) throws Exception {
    try (SteeredJob job = job(insert(1, 20))) {
      int port = postgres.port();
      String database = postgres.database();
      ChunkHook other = executing(chunk -> "UPDATE t SET v = v + 1 WHERE id = 0");
      SnapshotPhaseHooks hooks =
          hooksOf(
              chunk -> {
                if (chunk.endsWith(":0")) {
                  open =
                      begin(
                          PostgresServer.connect(port, database),
                          "UPDATE t SET v = 1 WHERE id = 1");
                  other.run(chunk);
                }
              });
      hooks.setPostHighWatermarkAction(
          hookOf(
              chunk -> {
                if (chunk.endsWith(":0")) {
                  other.run(chunk);
                  open.commit();
                  open.close();
                }
              }));
      job.start(source(side, Map.of("scan.incremental.snapshot.chunk.size", "10"), hooks));

      assertOnlyStockIsWrong(side, job);
      assertThat(job.rows.changes()).isEqualTo(side == Side.STOCK ? 20 : 21);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("resumed-splitting")
  void aRowThatIsDeletedWhileItsTableIsHalfSplitLeavesTheSink(Side side) throws Exception {
    try (SteeredJob job = job(insert("t", 1, 50, id -> id * 100_000 + ", 0"))) {
      job.steering.onEnumerator = LostPostgresRowsIT::splittingThreeChunks;
      job.holdAfter(1);
      job.start(snapshotSource(side, 10, chunk -> {}));
      String checkpoint = job.crashWhenHeld();
      postgres.execute("DELETE FROM t WHERE id = 100000");
      job.steering.onEnumerator = enumerator -> enumerator;
      job.restore(snapshotSource(side, 10, chunk -> {}), checkpoint);

      assertOnlyStockIsWrong(side, job);
    }
  }

  /** Has the splitter rest for good between two of its steps. */
  private static SplitEnumerator<?, ?> splittingThreeChunks(SplitEnumerator<?, ?> enumerator)
      throws ReflectiveOperationException {
    Object assigner = assignerOf(enumerator);
    Object lock = Fields.read(assigner, "lock", Object.class);
    AtomicInteger steps = new AtomicInteger();
    Fields.write(
        assigner,
        "chunkSplitter",
        Forwarding.to(
                org.apache.flink.cdc.connectors.base.source.assigner.splitter.ChunkSplitter.class,
                Fields.read(assigner, "chunkSplitter", Object.class))
            .on(
                "generateSplits",
                (arguments, call) -> {
                  while (steps.incrementAndGet() > 3) {
                    lock.wait();
                  }
                  return call.call();
                })
            .build());
    return enumerator;
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("filtered-publication")
  void aBackfillLeavesTheOtherTablesInAFilteredPublication(Side side) throws Exception {
    try (SteeredJob job =
        job(
            insert(1, 1)
                + "CREATE TABLE u (id INT PRIMARY KEY, v INT); INSERT INTO u VALUES (1, 0); DROP PUBLICATION dbz_publication",
            "u")) {
      job.start(
          source(
              side,
              Map.of("debezium.publication.autocreate.mode", "filtered"),
              executing(chunk -> "UPDATE t SET v = v + 1; UPDATE u SET v = v + 1")));

      assertThat(job.wrongRows().isEmpty()).isEqualTo(side != Side.STOCK || !isPgoutput());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("second-chunk")
  void aChunkThatWaitedBehindAnotherTablesGetsItsBackfill(Side side) throws Exception {
    // With decoderbufs, stock keeps no table in its decoder.
    changeDuringTwoChunksOfOneReader(side, isPgoutput());
  }

  /** A savepoint comes from a new server's first two segments, so a later run's slot is past it. */
  @Override
  protected void alignLog(boolean recording) throws SQLException {
    for (int segment = 0; !recording && segment < 2; segment++) {
      postgres.execute("UPDATE t SET v = 0; SELECT pg_switch_wal()");
    }
    postgres.execute("SELECT pg_create_logical_replication_slot('losses', '" + plugin() + "')");
  }

  @Override
  protected DatabaseServer server() {
    return postgres;
  }

  @Override
  protected String createDatabase(String name, String sql) throws Exception {
    postgres.useNew(name);
    postgres.execute(sql);
    for (String table :
        postgres.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
      postgres.execute("ALTER TABLE " + table + " REPLICA IDENTITY FULL");
    }
    return "public";
  }

  @Override
  protected Source<Event, ?, ?> source(Side side, Map<String, String> options, ChunkHook hook) {
    return source(side, options, hooksOf(hook));
  }

  protected boolean isPgoutput() {
    return true;
  }

  private String plugin() {
    return isPgoutput() ? "pgoutput" : "decoderbufs";
  }

  @Override
  protected ChunkHook executing(SerializableFunction<String, String> sql) {
    int port = postgres.port();
    String database = postgres.database();
    return chunk -> {
      try (Connection connection = PostgresServer.connect(port, database)) {
        begin(connection, sql.apply(chunk)).commit();
      }
    };
  }

  private SteeredJob jobWithSlot() throws Exception {
    SteeredJob job = job("");
    postgres.execute("SELECT pg_create_logical_replication_slot('losses', '" + plugin() + "')");
    return job;
  }

  /** Returns a source that reads the slot one record at a time, with a heartbeat at each commit. */
  private Source<Event, ?, ?> logSource(Side side) {
    return source(
        side,
        Map.of(
            "scan.startup.mode", FROM_SLOT,
            "debezium.max.batch.size", "1",
            "debezium.heartbeat.interval.ms", "1"));
  }

  private Source<Event, ?, ?> source(Side side, Map<String, String> options) {
    return source(side, options, new SnapshotPhaseHooks());
  }

  private Source<Event, ?, ?> source(
      Side side, Map<String, String> more, SnapshotPhaseHooks hooks) {
    Map<String, String> options = postgres.sourceOptions(postgres.database(), "losses");
    options.put("debezium.poll.interval.ms", "20");
    options.put("debezium.status.update.interval.ms", "50");
    options.put("debezium.slot.retry.delay.ms", "100");
    options.put("debezium.slot.max.retries", "100");
    options.put("scan.incremental.snapshot.unbounded-chunk-first.enabled", "false");
    options.put("decoding.plugin.name", plugin());
    options.putAll(more);
    Source<Event, ?, ?> source =
        StandInPostgresFactory.source(
            options,
            side == Side.OURS_UNPLANNED
                ? CachingDeserializer.builder(new StandInPostgresFactory.Deserializer())
                    .catalogEnabled(false)
                    .pgoutputEnabled(false)
                    .build()
                : new StandInPostgresFactory.Deserializer());
    ((IncrementalSource<?, ?>) source).setSnapshotHooks(hooks);
    return side == Side.STOCK ? source : CachingSource.wrap(source);
  }

  private static SnapshotPhaseHooks hooksOf(ChunkHook beforeHighWatermark) {
    SnapshotPhaseHooks hooks = new SnapshotPhaseHooks();
    hooks.setPreHighWatermarkAction(hookOf(beforeHighWatermark));
    return hooks;
  }

  private static org.apache.flink.cdc.connectors.base.source.utils.hooks.SnapshotPhaseHook hookOf(
      ChunkHook hook) {
    return (config, chunk) -> {
      try {
        hook.run(chunk.splitId());
      } catch (Exception e) {
        throw new SQLException(e);
      }
    };
  }

  private static Connection begin(Connection connection, String sql) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  private static boolean hasSeenACommit(SourceReader<?, ?> reader) {
    return reader.snapshotState(0).stream()
        .anyMatch(
            split ->
                ((StreamSplit) split).getStartingOffset().getOffset().containsKey("lsn_commit"));
  }

  /** Waits until Debezium's thread has read all that was written, and has told the server. */
  private void awaitReceived(SteeredJob job) throws Exception {
    String end = postgres.query("SELECT pg_current_wal_lsn()").get(0);
    job.await(
        "the log to be read", () -> isTrue("write_lsn >= '" + end + "' FROM pg_stat_replication"));
  }

  private boolean isTrue(String query) throws SQLException {
    return postgres.query("SELECT " + query).contains("t");
  }
}
