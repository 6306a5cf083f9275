package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.testkit.Await;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SideBySide.Side;
import io.schemacache.testkit.Soak;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables whose changes stock's Postgres source never gives: each arrives, or the job stops. */
class PostgresTablesIT extends OnPostgres {
  private static final String SALES =
      """
      CREATE TABLE sales (id int PRIMARY KEY) PARTITION BY RANGE (id);
      CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (0) TO (10);
      """;
  private static final String NEXT_PARTITION =
      "CREATE TABLE sales_2 PARTITION OF sales FOR VALUES FROM (10) TO (20);"
          + " INSERT INTO sales VALUES (11)";

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "true, true"})
  @Tag("pattern-characters")
  @Tag("names-beyond-ascii")
  void everyTableComesUnderItsOwnName(boolean cached, boolean backfill) throws Exception {
    // Debezium's Avro name for the first is that of 名称. Only a YAML source does without those.
    String second = Rig.ROUTE == Rig.Route.JAVA ? "public.订单表" : "public.订单";
    // Stock fails on some of these names, so it gets those whose rows it loses with no error.
    List<String> tables =
        cached
            ? List.of(
                "public.größen", "public.price$list", "public.a+b", "läden.t", "public.名称", second)
            : List.of("public.größen");
    StringBuilder sql = new StringBuilder("CREATE SCHEMA läden;");
    for (String table : tables) {
      sql.append(
          "CREATE TABLE %s (número int PRIMARY KEY, maß int NOT NULL DEFAULT 7); INSERT INTO %<s VALUES (1);"
              .formatted(quoted(table)));
    }
    rig.create("names_" + cached + backfill, sql.toString());
    Side side =
        rig.pipeline(cached)
            .slot("names")
            .set("tables", postgres.database() + ".\\.*.\\.*")
            .set("scan.incremental.snapshot.backfill.skip", Boolean.toString(!backfill))
            .side(null);
    try (Job job = side.job()) {
      if (!cached && Rig.ROUTE == Rig.Route.YAML) {
        assertThat(job.awaitFailure()).contains("gr__en");
        return;
      }
      catchUp(side);
      for (String table : tables) {
        postgres.execute("INSERT INTO " + quoted(table) + " VALUES (2, 8)");
      }
      catchUp(side);
    }

    if (cached) {
      assertThat(rowsOf(side))
          .containsExactlyInAnyOrderElementsOf(
              tables.stream().flatMap(table -> Stream.of(table + " 1", table + " 2")).toList());
    } else {
      // The second row is lost, or comes under a third name if a pattern matches that.
      assertThat(rowsOf(side))
          .contains("public.gr__en 1")
          .doesNotContain("public.gr__en 2", "public.größen 2");
    }
  }

  @Test
  @Tag("publication")
  void aTableThatThePublicationLacksStopsTheJobBeforeItsSnapshot() throws Exception {
    rig.create(
        "lacking",
        """
        CREATE TABLE absent (id int PRIMARY KEY); INSERT INTO absent VALUES (1);
        CREATE UNLOGGED TABLE scratch (id int PRIMARY KEY);
        CREATE PUBLICATION few FOR TABLE zz_mark""");
    Pipeline stock = rig.pipeline(false).set("debezium.publication.name", "few");
    Side side = stock.side(null);
    try (Job job = side.job()) {
      catchUp(side);
      postgres.execute("INSERT INTO absent VALUES (2)");
      catchUp(side);
      assertThat(job.failure()).isEmpty();
    }
    assertThat(rowsOf(side)).containsExactly("public.absent 1");

    assertThat(refusalOf(rig.pipeline(true).set("debezium.publication.name", "few")))
        .contains(
            "ALTER PUBLICATION few ADD TABLE \"public\".\"absent\"",
            "ALTER TABLE \"public\".\"scratch\" SET LOGGED");
  }

  @Test
  void thePublicationMayLackATableThatIsNotCapturedOrNotFollowed() throws Exception {
    rig.create(
        "sparing",
        "CREATE TABLE absent (id int PRIMARY KEY); INSERT INTO absent VALUES (1);"
            + " CREATE PUBLICATION few FOR TABLE zz_mark");
    Side marksAlone =
        rig.pipeline(true)
            .slot("marks")
            .set("debezium.publication.name", "few")
            .set("tables", "sparing.public.zz_mark")
            .side(null);
    try (Job job = marksAlone.job()) {
      catchUp(marksAlone);
      assertThat(job.failure()).isEmpty();
    }
    Side snapshot =
        rig.pipeline(true)
            .slot("once")
            .set("debezium.publication.name", "few")
            .set("scan.startup.mode", "snapshot")
            .side(null);
    try (Job job = snapshot.job()) {
      Await.until("the snapshot", () -> job.failure().isPresent() || !rowsOf(snapshot).isEmpty());
      assertThat(rowsOf(snapshot)).containsExactly("public.absent 1");
    }
  }

  @Test
  void aNewPartitionThatTheTablesDoNotMatchStopsTheJobAndArrivesOnceTheyDo() throws Exception {
    rig.create("growing", SALES);
    Side stock = listing(rig.pipeline(false)).side(null);
    Pipeline ours = listing(rig.pipeline(true)).restartable();
    Side cached = ours.side(null);
    String checkpoint;
    try (Job stockJob = stock.job();
        Job cachedJob = cached.job()) {
      catchUp(stock);
      catchUp(cached);
      checkpoint = cachedJob.checkpoint();
      postgres.execute(NEXT_PARTITION);
      catchUp(stock);

      assertThat(stockJob.failure()).isEmpty();
      assertThat(rowsOf(stock)).isEmpty();
      assertThat(cachedJob.awaitFailure())
          .contains(
              "public.sales_2",
              "publish_via_partition_root",
              "Have the source's tables match it, and go on from the last checkpoint");
    }
    Side again =
        ours.set("tables", "growing.public.\\.*")
            .side(Soak.latestIn(Path.of(URI.create(checkpoint)).getParent()));
    try (Job job = again.job()) {
      job.await("the partition's row", () -> rowsOf(again).contains("public.sales_2 11"));
    }
  }

  @Test
  @Tag("not-YAML-3.5.0") // That connector declares no partitioned table.
  void aNewPartitionArrivesUnderItsParentIfThePublicationSaysSo() throws Exception {
    rig.create(
        "by_root",
        SALES + "ALTER PUBLICATION dbz_publication SET (publish_via_partition_root = true)");
    Side side = listing(rig.pipeline(true)).side(null);
    try (Job job = side.job()) {
      catchUp(side);
      postgres.execute(NEXT_PARTITION);
      job.await("the partition's row", () -> rowsOf(side).contains("public.sales 11"));
    }

    assertThat(refusalOf(rig.pipeline(true).slot("leaves").set("tables", "by_root.public.sales_1")))
        .contains("partition public.sales_1 under the name public.sales");
  }

  @Test
  @Tag("not-JAVA") // A Java source has no tables.exclude.
  void aPartitionThatIsExcludedByNameStopsNothing() throws Exception {
    rig.create("pruned", SALES);
    Side side = rig.pipeline(true).set("tables.exclude", "pruned.public.sales_1").side(null);
    try (Job job = side.job()) {
      catchUp(side);
      postgres.execute("INSERT INTO sales VALUES (1)");
      catchUp(side);
      assertThat(job.failure()).isEmpty();
    }
    assertThat(rowsOf(side)).isEmpty();
  }

  /** Names the tables one by one, as the YAML factory does for Debezium. */
  private Pipeline listing(Pipeline pipeline) {
    return pipeline.set(
        "tables",
        "%1$s.public.zz_mark,%1$s.public.sales,%1$s.public.sales_1".formatted(postgres.database()));
  }

  /** A YAML pipeline is refused at submission, and a Java source when its job starts. */
  private static String refusalOf(Pipeline pipeline) throws Exception {
    if (Rig.ROUTE != Rig.Route.JAVA) {
      return ExceptionUtils.stringifyException(catchThrowable(() -> pipeline.submit(null)));
    }
    try (Job job = pipeline.restartable().submit(null)) {
      String failure = job.awaitFailure();
      assertThat(pipeline.recording.events()).isEmpty();
      return failure;
    }
  }

  private void catchUp(Side side) throws Exception {
    new SideBySide(postgres, "public", side, side).sync();
    assertThat(side.job().failure()).isEmpty();
  }

  private static List<String> rowsOf(Side side) {
    return SideBySide.eventsOf(side).stream()
        .filter(DataChangeEvent.class::isInstance)
        .map(DataChangeEvent.class::cast)
        .map(change -> change.tableId() + " " + change.after().getInt(0))
        .toList();
  }

  private static String quoted(String table) {
    return "\"" + table.replace(".", "\".\"") + "\"";
  }
}
