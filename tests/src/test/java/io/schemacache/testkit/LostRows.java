package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.fix.Assigners;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.util.function.SerializableFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The ways to lose rows that both databases have. Each test runs with stock too, where it shows the
 * loss. Every database has a table {@code t (id, v)}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class LostRows {
  /** Which source a test runs. */
  public enum Side {
    STOCK,
    OURS,
    /** With every speed-up off that has a switch. */
    OURS_UNPLANNED
  }

  /** Runs in the task when a chunk's rows have been read, before its high watermark is. */
  public interface ChunkHook extends Serializable {
    void run(String chunk) throws Exception;
  }

  private static final AtomicInteger DATABASES = new AtomicInteger();

  protected Cluster cluster;

  protected abstract DatabaseServer server();

  /** Turns to a new database, runs statements there, and returns the tables' schema. */
  protected abstract String createDatabase(String name, String sql) throws Exception;

  /** Makes the log go on from a place that a savepoint from any other run of this test can name. */
  protected abstract void alignLog(boolean recording) throws Exception;

  /** Returns a source of the current database, with more of a YAML source's options. */
  protected abstract Source<Event, ?, ?> source(
      Side side, Map<String, String> options, ChunkHook hook);

  /** Returns what lets a hook run statements on the current database. */
  protected abstract ChunkHook executing(SerializableFunction<String, String> sql);

  @BeforeAll
  void startCluster() throws Exception {
    cluster = Shared.cluster();
  }

  /** Makes a database with the table {@code t}, and whatever the statements add. */
  protected final SteeredJob job(String sql, String... moreTables) throws Exception {
    String schema =
        createDatabase(
            "losses" + DATABASES.incrementAndGet(),
            "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (0, 0); " + sql);
    return new SteeredJob(
        cluster,
        new Oracle(
            server(), schema, Stream.concat(Stream.of("t"), Stream.of(moreTables)).toList()));
  }

  /** Returns a source of the current database, with a snapshot and its backfill. */
  protected final Source<Event, ?, ?> snapshotSource(Side side, int chunkSize, ChunkHook hook) {
    return source(
        side, Map.of("scan.incremental.snapshot.chunk.size", Integer.toString(chunkSize)), hook);
  }

  protected static String insert(String table, int first, int last, IntFunction<String> row) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(id -> "(" + row.apply(id) + ")")
        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "; "));
  }

  protected static String insert(int first, int last) {
    return insert("t", first, last, id -> id + ", 0");
  }

  /** Asserts that stock has wrong rows, and that ours has none. */
  protected static void assertOnlyStockIsWrong(Side side, SteeredJob job) throws Exception {
    Set<String> wrong = job.wrongRows();
    if (side == Side.STOCK) {
      System.out.println("Stock has " + wrong.size() + " wrong rows");
      assertThat(wrong).as("stock's wrong rows").isNotEmpty();
    } else {
      assertThat(wrong).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("checkpoint-while-splitting")
  void aCheckpointInsideAStepOfTheSplitterHasEachChunkOnce(Side side) throws Exception {
    // Keys this far apart are split one chunk at a time.
    try (SteeredJob job = job(insert("t", 1, 50, id -> id * 100_000 + ", 0"))) {
      SplitterGate gate = new SplitterGate();
      job.steering.startsReader = false;
      job.steering.onEnumerator = gate::install;
      job.start(snapshotSource(side, 10, chunk -> {}));
      job.await("the splitter to count its third chunk", () -> gate.reached);
      String checkpoint = job.checkpoint();
      gate.open = true;
      job.crash();

      job.steering.startsReader = true;
      job.steering.onEnumerator = enumerator -> enumerator;
      job.restore(snapshotSource(side, 10, chunk -> {}), checkpoint);
      // Stock's MySQL source lacks the chunk. Its Postgres source gives the earlier ones twice.
      assertThat(job.wrongRows().isEmpty() && job.rows.changes() == 50)
          .isEqualTo(side != Side.STOCK);
    }
  }

  /**
   * The checkpoint has the first chunks unread, and the task fails when the enumerator has heard of
   * them all. Every reading of a chunk changes every row.
   */
  @ParameterizedTest
  @CsvSource({"STOCK, 1, 100", "OURS, 1, 100", "OURS, 1, 10", "STOCK, 2, 100", "OURS, 2, 100"})
  @Tag("rolled-back-chunk")
  void aTaskFailureAtTheEndOfTheSnapshotRepeatsNoChange(Side side, int readers, int chunkSize)
      throws Exception {
    try (SteeredJob job = job(insert(1, 30))) {
      AtomicReference<Object> assigner = new AtomicReference<>();
      job.steering.onEnumerator =
          enumerator -> {
            assigner.set(assignerOf(enumerator));
            return enumerator;
          };
      job.allowFailures(1);
      job.setParallelism(readers);
      job.holdAfter(0);
      job.start(
          source(
              side,
              Map.of(
                  "scan.incremental.snapshot.chunk.size",
                  Integer.toString(chunkSize),
                  "chunk-meta.group.size",
                  "2"),
              executing(chunk -> "UPDATE t SET v = v + 1")));
      job.await("the first chunk", () -> job.steering.splits.get() == 1);
      job.checkpoint();
      job.steering.release();
      job.await("the last chunk's report", () -> hasHeardOfEveryChunk(assigner.get()));
      if (readers == 1) {
        job.awaitCaughtUp();
      }

      job.failTask();
      job.checkpoint();
      job.steering.release();
      job.checkpointRegularly();

      assertOnlyStockIsWrong(side, job);
    }
  }

  private static boolean hasHeardOfEveryChunk(Object assigner) throws ReflectiveOperationException {
    return !(Boolean) assigner.getClass().getMethod("waitingForFinishedSplits").invoke(assigner);
  }

  /** While each chunk is read, another tenth of all rows changes, and one row goes. */
  protected final void changeDuringTheSnapshot(Side side, String keyType, IntFunction<String> key)
      throws Exception {
    try (SteeredJob job =
        job(
            "CREATE TABLE keyed (id INT, v INT, k %s PRIMARY KEY); ".formatted(keyType)
                + insert("keyed", 1, 200, id -> id + ", 0, " + key.apply(id)),
            "keyed")) {
      job.start(
          snapshotSource(
              side,
              40,
              executing(
                  chunk ->
                      "UPDATE keyed SET v = 1 WHERE id %% 10 = %s; DELETE FROM keyed WHERE id = 19%<s"
                          .formatted(
                              chunk.contains("keyed") ? chunk.replaceAll(".*:", "") : "9"))));
      assertOnlyStockIsWrong(side, job);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  void changesDuringTheSnapshotOfADateKeyArrive(Side side) throws Exception {
    changeDuringTheSnapshot(side, "DATE", id -> "'" + LocalDate.of(2026, 1, 1).plusDays(id) + "'");
  }

  /** Every chunk's backfill, and then the log, have changes on both sides of every bound. */
  @ParameterizedTest
  @MethodSource("keyTypes")
  @Tag("chunk-key-order")
  void eachChangeDuringTheSnapshotArrivesOnce(KeyType key) throws Exception {
    try (SteeredJob job =
        job(
            "CREATE TABLE keyed (id INT, v INT, k %s PRIMARY KEY); ".formatted(key)
                + insert("keyed", 1, 60, id -> id + ", 0, " + key.literal().apply(id)),
            "keyed")) {
      job.start(snapshotSource(Side.OURS, 16, executing(chunk -> "UPDATE keyed SET v = v + 1")));

      assertThat(job.wrongRows()).isEmpty();
    }
  }

  /** The first few are the commonest. {@code -Dcases.keys} says how many to take. */
  Stream<KeyType> keyTypes() throws SQLException {
    // Before 3.6, stock cannot cut a table into chunks by a numeric with no precision.
    return KeyType.of(server()).stream()
        .filter(type -> Release.atLeast("3.6") || !type.sql().equals("numeric"))
        .limit(Integer.getInteger("cases.keys", 3));
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("changed-key")
  void aRestoreBetweenTheTwoHalvesOfAChangeOfKeyGivesTheSecond(Side side) throws Exception {
    Map<String, String> options = Map.of("debezium.max.batch.size", "1");
    try (SteeredJob job = job(insert(1, 1))) {
      job.start(source(side, options, chunk -> {}));
      job.awaitCaughtUp();
      job.holdAfter(2);
      executing(chunk -> "UPDATE t SET id = 2 WHERE id = 1").run("");

      job.restore(source(side, options, chunk -> {}), job.crashWhenHeld());

      assertOnlyStockIsWrong(side, job);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STOCK", "OURS"})
  @Tag("restored-chunk")
  void aRowThatIsDeletedBetweenTwoReadingsOfItsChunkLeavesTheSink(Side side) throws Exception {
    Map<String, String> options =
        Map.of("scan.incremental.snapshot.backfill.skip", "true", "debezium.max.batch.size", "10");
    try (SteeredJob job = job(insert(1, 50))) {
      job.holdAfter(5);
      job.start(source(side, options, chunk -> {}));
      String checkpoint = job.crashWhenHeld();
      executing(chunk -> "DELETE FROM t WHERE id = 1").run("");

      job.restore(source(side, options, chunk -> {}), checkpoint);

      // Flink CDC 3.2 emits a chunk whole, even without a backfill.
      assertThat(job.staleRows().isEmpty())
          .isEqualTo(side != Side.STOCK || !Release.atLeast("3.5"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("dead-reader")
  void anErrorOnTheReadersThreadFailsTheJobBeforeAnyLaterRow(boolean inBackfill) throws Exception {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "debezium.connect.keep.alive",
                "true",
                "debezium.connect.keep.alive.interval.ms",
                "200"));
    FailingConverter.OPTIONS.forEach((key, value) -> options.put("debezium." + key, value));
    try (SteeredJob job = job("")) {
      ChunkHook write =
          executing(chunk -> "BEGIN; INSERT INTO t VALUES (1, 666); COMMIT; " + insert(2, 2));
      job.start(source(Side.OURS, options, inBackfill ? write : chunk -> {}));
      if (!inBackfill) {
        job.awaitCaughtUp();
        write.run("");
      }

      assertThat(job.failure()).contains("OutOfMemoryError", "the test asked for");
      assertThat(job.rows.values()).isEmpty();
    }
  }

  /** A restored reader has one chunk, and asks for another at once. */
  protected final void changeDuringTwoChunksOfOneReader(Side side, boolean stockLoses)
      throws Exception {
    try (SteeredJob job =
        job(
            insert(1, 3)
                + "CREATE TABLE u (id INT PRIMARY KEY, v INT); INSERT INTO u VALUES (1, 0)",
            "u")) {
      job.holdAfter(0);
      job.start(snapshotSource(side, 1000, chunk -> {}));
      job.await("the first chunk", () -> job.steering.splits.get() == 1);
      String checkpoint = job.crashWhenHeld();
      String steering = job.steering.name();
      ChunkHook update =
          executing(chunk -> "UPDATE %s SET v = 1 WHERE id = 1".formatted(chunk.replace(":0", "")));
      job.restore(
          snapshotSource(
              side,
              1000,
              chunk -> {
                Await.until("the second chunk", () -> Steering.named(steering).splits.get() >= 2);
                update.run(chunk);
              }),
          checkpoint);

      assertThat(job.wrongRows().isEmpty()).isEqualTo(side != Side.STOCK || !stockLoses);
    }
  }

  /** Returns keys that start with letters of both cases, the largest with a small one. */
  protected static String textKey(int id) {
    return "'%c%03d'".formatted("aBcDeFgz".charAt(id % 8), id);
  }

  @ParameterizedTest
  @CsvSource({"STOCK, OURS", "OURS, STOCK"})
  void aCheckpointInTheSnapshotAndOneInTheLogRestoreOnTheOtherSide(Side first, Side second)
      throws Exception {
    try (SteeredJob job = job(insert(1, 30))) {
      job.holdAfter(1);
      job.start(snapshotSource(first, 10, chunk -> {}));
      job.restore(snapshotSource(second, 10, chunk -> {}), job.crashWhenHeld());
      job.awaitCaughtUp();
      job.holdAfter(0);
      String checkpoint = job.crashWhenHeld();
      executing(chunk -> insert(31, 40)).run("");
      job.restore(snapshotSource(first, 10, chunk -> {}), checkpoint);

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes()).isEqualTo(40);
    }
  }

  /** {@code savepoints/README.md} says how these were made. */
  @Test
  void aSavepointOfTheLastReleaseGoesOnWithNoNewSnapshot(@TempDir Path folder) throws Exception {
    Path stored =
        Project.ROOT.resolve(
            "tests/src/test/resources/savepoints/0.3.0/" + server().type() + "-" + Release.name());
    boolean recording = System.getProperty("savepoint.from") != null;
    String schema =
        createDatabase("released", "CREATE TABLE t (id INT PRIMARY KEY, v INT); " + insert(0, 3));
    alignLog(recording);
    try (SteeredJob job = new SteeredJob(cluster, new Oracle(server(), schema, List.of("t")))) {
      if (recording) {
        job.start(snapshotSource(Side.OURS, 1000, chunk -> {}));
        job.await("the snapshot and the log's split", () -> job.steering.splits.get() == 2);
        Files.copy(
            Path.of(URI.create(job.stopWithSavepoint(folder))).resolve("_metadata"),
            Files.createDirectories(stored).resolve("_metadata"),
            StandardCopyOption.REPLACE_EXISTING);
      }
      executing(chunk -> insert(4, 5) + "UPDATE t SET v = 7 WHERE id = 1").run("");
      job.restore(snapshotSource(Side.OURS, 1000, chunk -> {}), stored.toUri().toString());

      assertThat(job.wrongRows()).isEmpty();
      assertThat(job.rows.changes())
          .as("three in the savepoint, and three from the log")
          .isEqualTo(6);
    }
  }

  /** Returns the assigner of chunks in stock's enumerator, or in ours. */
  protected static Object assignerOf(SplitEnumerator<?, ?> enumerator)
      throws ReflectiveOperationException {
    return Assigners.ofChunksBeforeLog(enumerator).orElseThrow();
  }

  /** Holds the splitter when it has counted a chunk and not yet added it, for a checkpoint. */
  private static final class SplitterGate extends CopyOnWriteArrayList<Object> {
    volatile boolean reached;
    volatile boolean open;
    private transient volatile Thread checkpointing;

    SplitEnumerator<?, ?> install(SplitEnumerator<?, ?> enumerator)
        throws ReflectiveOperationException {
      Fields.write(assignerOf(enumerator), "remainingSplits", this);
      return Forwarding.to(SplitEnumerator.class, enumerator)
          .on(
              "snapshotState",
              (arguments, call) -> {
                checkpointing = Thread.currentThread();
                return call.call();
              })
          .build();
    }

    @Override
    public boolean add(Object split) {
      return addAll(List.of(split));
    }

    @Override
    public boolean addAll(Collection<?> splits) {
      if (size() == 2) {
        reached = true;
        while (!open
            && (checkpointing == null || checkpointing.getState() != Thread.State.BLOCKED)) {
          LockSupport.parkNanos(1_000_000);
        }
      }
      return super.addAll(splits);
    }
  }
}
