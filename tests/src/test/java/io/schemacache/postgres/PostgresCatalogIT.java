package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Await;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SideBySide.Side;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading each table's schema alone, in whole jobs. */
class PostgresCatalogIT extends OnPostgres {
  private record Outcome(List<String> events, String failure) {}

  @Test
  @Tag("not-YAML-3.5.0") // That connector declares every table again for each one.
  void tenTimesTheTablesCostAtMostFifteenTimesTheStatementsAndRows() throws Exception {
    long[] few = cost(8);
    long[] many = cost(80);
    System.out.printf(
        "Statements and rows: %s for 8 tables, %s for 80%n",
        Arrays.toString(few), Arrays.toString(many));
    assertThat(many[0]).as("statements").isBetween(few[0], 15 * few[0]);
    assertThat(many[1]).as("rows").isBetween(few[1], 15 * few[1]);
  }

  /** {@code $T} is each table but the first, at which the splitter waits. */
  @ParameterizedTest
  @Tag("not-YAML-3.5.0") // Its declarations are then out of date, so we correct the rows.
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "altered | false | ALTER TABLE $T ADD added bigint DEFAULT 5000000000, DROP c2",
        "typed   | false | CREATE TYPE $T_mood AS ENUM ('sad'); ALTER TABLE $T ADD mood $T_mood DEFAULT 'sad'",
        "created | false | CREATE TABLE $T_new (LIKE $T INCLUDING ALL)",
        "dropped | true  | DROP TABLE $T",
        "killed  | true  | SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND locktype = 'relation'"
      })
  void aChangeBetweenStartUpAndATablesTurnActsAsInStock(String name, boolean fails, String change)
      throws Exception {
    Outcome stock = changedMeanwhile(name + "_stock", false, change);
    Outcome cached = changedMeanwhile(name + "_cached", true, change);
    assertThat(cached).isEqualTo(stock);
    assertThat(stock.failure().isEmpty()).as(stock.failure()).isNotEqualTo(fails);
  }

  @Test
  void oddNamesAndSeveralSchemasGiveStocksEvents() throws Exception {
    List<String> names =
        new ArrayList<>(List.of("a_b", "axb", "\"order\"", "\"Twin\"", "twin", "other.a_b"));
    if (Rig.ROUTE != Rig.Route.YAML) {
      // The official pipeline connector fails on a name that no topic can have.
      names.add("\"a%b\"");
    }
    rig.create(
        "names",
        "CREATE SCHEMA other; "
            + names.stream()
                .map(
                    table ->
                        "CREATE TABLE %s (id int PRIMARY KEY, c%d text); INSERT INTO %1$s VALUES (1, 'x')"
                            .formatted(table, Math.abs(table.hashCode() % 1000)))
                .collect(Collectors.joining("; ")));
    try (SideBySide both =
        rig.sideBySide(
            pipeline ->
                pipeline
                    .set("tables", "names.public.\\.*,names.other.\\.*")
                    .set("scan.incremental.snapshot.backfill.skip", "true"))) {
      both.sync();
      // Stock gives the row of a%b under the name a_b.
      assertThat(Events.describe(SideBySide.eventsOf(both.cached)))
          .map(event -> event.replace("a%b", "a_b"))
          .containsExactlyInAnyOrderElementsOf(Events.describe(SideBySide.eventsOf(both.stock)));
      assertThat(SideBySide.eventsOf(both.cached))
          .filteredOn(DataChangeEvent.class::isInstance)
          .hasSameSizeAs(names);
      // A chunk of each table and of the marks, less the twins on 3.5, which reads both for either.
      int chunks = names.size() + 1 - (Release.atLeast("3.6") ? 0 : 2);
      // The pipeline connector declares each table, and on 3.5 also reads them all at its start.
      int declarations = Release.atLeast("3.6") ? names.size() : 2 * names.size() + 1;
      assertThat(both.cached.job().total("catalog.singleReadCount"))
          .isEqualTo(chunks + (Rig.ROUTE == Rig.Route.YAML ? declarations : 0));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "refused | CREATE TABLE t2 (id int PRIMARY KEY, odd tsvector)",
        "spaced  | CREATE TABLE \"two words\" (id int PRIMARY KEY); INSERT INTO \"two words\" VALUES (1)",
        "indexed | CREATE TABLE t2 (n int); CREATE UNIQUE INDEX ON t2 ((n IS NULL))"
      })
  void aTableThatStockMayRefuseFaresNoWorse(String name, String table) throws Exception {
    List<Outcome> both = new ArrayList<>();
    for (boolean cached : List.of(false, true)) {
      rig.create(name + cached, tables(2, 1) + table);
      both.add(outcome(rig.pipeline(cached).slot("slot").side(null), 3));
    }
    if (name.equals("spaced") && Rig.ROUTE == Rig.Route.YAML) {
      // We keep the name in the topic, so the connector refuses it one step later.
      assertThat(both.get(0).failure()).contains("Unable to coerce");
      assertThat(both.get(1).failure()).contains("Unexpected input");
    } else if (name.equals("refused") && Rig.ROUTE == Rig.Route.YAML) {
      assertThat(both.get(0).failure()).contains("tsvector");
      assertThat(both.get(1).events()).isNotEmpty();
      assertThat(both.get(1).failure()).isNullOrEmpty();
    } else {
      assertThat(both.get(1)).isEqualTo(both.get(0));
    }
  }

  @Test
  void aSavepointInTheMiddleOfASnapshotRestoresBothWays() throws Exception {
    rig.create("moved", tables(12, 20));
    Pipeline pipeline =
        rig.pipeline(false)
            .slot("moved")
            .set("scan.incremental.snapshot.chunk.size", "5")
            .set("debezium.poll.interval.ms", "100");
    String savepoint = null;
    for (int round = 0; round < 3; round++) {
      boolean cached = round < 2;
      pipeline.cached(cached);
      int before = rows(pipeline).size();
      Job job = pipeline.restore(savepoint);
      job.await("more rows", () -> rows(pipeline).size() > before + 20);
      // A savepoint that stock takes while its splitter is at work can lack a chunk.
      job.await("stock's splitter", () -> cached || !isSplitting());
      savepoint = job.stopWithSavepoint(rig.folder);
      assertThat(rows(pipeline)).hasSizeLessThan(241);
    }
    pipeline.cached(true);
    try (Job job = pipeline.restore(savepoint)) {
      job.await("all rows", () -> rows(pipeline).size() == 241);
    }
    Pipeline stock = rig.pipeline(false).slot("whole").set("debezium.poll.interval.ms", "25");
    try (Job job = stock.start()) {
      job.await("all rows", () -> rows(stock).size() == 241);
    }
    assertThat(rows(pipeline)).isEqualTo(rows(stock));
  }

  @Test
  @Tag("not-YAML") // The official pipeline connector has no such option.
  void aNewlyAddedTableIsReadAlone() throws Exception {
    // The connector takes half a minute for each added table.
    rig.create("grown", tables(1, 6));
    Pipeline pipeline =
        rig.pipeline(true)
            .slot("grown")
            .set("scan.newly-added-table.enabled", "true")
            .set("tables", "grown.public.zz_mark");
    Side side = pipeline.side(null);
    new SideBySide(postgres, "public", side, side).sync();
    String savepoint = side.job().stopWithSavepoint(rig.folder);

    Side cached = pipeline.set("tables", "grown.public.\\.*").side(savepoint);
    try (SideBySide both =
        new SideBySide(postgres, "public", rig.pipeline(false).side(null), cached)) {
      cached.job().await("the added table", () -> SideBySide.eventsOf(cached).size() == 6);
      assertThat(both.assertSame()).isEmpty();
      assertThat(cached.job().total("catalog.singleReadCount")).isEqualTo(2);
      PostgresStreamIT.assertServed(cached.job(), 1);
    }
  }

  @Test
  void theOptionTurnsItOff() throws Exception {
    rig.create("plain", tables(2, 1));
    try (SideBySide both =
        rig.sideBySide(pipeline -> pipeline.set("schema-cache.catalog.enabled", "false"))) {
      assertThat(both.assertSame()).isEmpty();
      assertThat(
              Stream.of("catalog.enabled", "catalog.singleReadCount", "fastPathEnabled")
                  .map(both.cached.job()::metric))
          .containsExactly(List.of(0L), List.of(0L), List.of(1L));
    }
  }

  /** Counts a snapshot, the turn to the log, and a restore. */
  private long[] cost(int tables) throws Exception {
    rig.create("cost" + tables, "CREATE EXTENSION pg_stat_statements; " + tables(tables, 1));
    postgres.execute("SELECT pg_stat_statements_reset()");
    Pipeline pipeline = rig.pipeline(true).slot("cost");
    String savepoint = null;
    for (int run = 0; run < 2; run++) {
      Side side = pipeline.side(savepoint);
      new SideBySide(postgres, "public", side, side).sync();
      assertThat(side.job().metric("catalog.enabled")).containsExactly(1L);
      savepoint = side.job().stopWithSavepoint(rig.folder);
    }
    return Stream.of("calls", "rows").mapToLong(column -> sum(column)).toArray();
  }

  private long sum(String column) {
    try {
      return Long.parseLong(
          postgres
              .query(
                  "SELECT sum("
                      + column
                      + ") FROM pg_stat_statements WHERE query NOT LIKE '%zz_mark%'")
              .get(0));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private Outcome changedMeanwhile(String database, boolean cached, String change)
      throws Exception {
    // To read a default takes a lock, which would stop the pipeline connector at start-up.
    rig.create(database, tables(4, 1).replaceAll(" DEFAULT \\d+", ""));
    // No slot can be made while the lock is held.
    postgres.execute("SELECT pg_create_logical_replication_slot('slot', 'pgoutput')");
    Side side;
    try (Connection holder = postgres.connect();
        Statement sql = holder.createStatement()) {
      sql.execute("BEGIN; LOCK t0, t1, t2, t3, zz_mark");
      side = rig.pipeline(cached).slot("slot").side(null);
      String waiting =
          "SELECT relation::regclass FROM pg_locks WHERE NOT granted AND locktype = 'relation'";
      side.job().awaitRunning();
      side.job().await("the splitter", () -> !postgres.query(waiting).isEmpty());
      String first = postgres.query(waiting).get(0);
      for (String table : List.of("t0", "t1", "t2", "t3")) {
        if (!table.equals(first)) {
          sql.execute(change.replace("$T", table));
        }
      }
      sql.execute("COMMIT");
    }
    return outcome(side, 5);
  }

  /** Which events get out before a failure varies, with either source. */
  private Outcome outcome(Side side, int rows) throws Exception {
    try (Job job = side.job()) {
      Await.until(
          "the snapshot",
          () ->
              job.failure().isPresent()
                  || (side.recording().changes().size() >= rows
                      && !postgres
                          .query(
                              "SELECT 1 FROM pg_replication_slots WHERE active AND slot_name = 'slot'")
                          .isEmpty()));
      String failure = job.failure().orElse("");
      return new Outcome(
          failure.isEmpty()
              ? Events.describe(side.recording().events()).stream().distinct().sorted().toList()
              : List.of(),
          failure);
    }
  }

  private static boolean isSplitting() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getMethodName().equals("splitChunksForRemainingTables"));
  }

  private static Set<String> rows(Pipeline pipeline) {
    return new HashSet<>(Events.describe(pipeline.recording.changes()));
  }

  private static String tables(int count, int rows) {
    String columns =
        IntStream.range(1, 20)
            .mapToObj(i -> "c" + i + " int DEFAULT " + i)
            .collect(Collectors.joining(", "));
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                "CREATE TABLE t%d (id int PRIMARY KEY, %s); INSERT INTO t%1$d SELECT generate_series(1, %d); "
                    .formatted(i, columns, rows))
        .collect(Collectors.joining());
  }
}
