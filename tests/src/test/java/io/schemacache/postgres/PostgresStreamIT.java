package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Await;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SideBySide.Side;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pgoutput plans through a job's life. */
class PostgresStreamIT extends OnPostgres {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, n int, at "
          + ZONED_AS_IN_STOCK
          + " DEFAULT '2024-02-29 12:34:56.5'); ALTER TABLE t REPLICA IDENTITY FULL";

  static void assertServed(Job job, long leastRows) {
    assertThat(job.metric("pgoutput.enabled")).containsExactly(1L);
    assertThat(job.total("pgoutput.decodedRowCount")).isGreaterThanOrEqualTo(leastRows);
    assertThat(job.total("pgoutput.builtImageCount")).isGreaterThanOrEqualTo(leastRows);
    assertThat(job.total("mismatchCount")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"failover", "walsender"})
  void aFaultUnderLoadLosesNoRow(String fault) throws Exception {
    rig.create(fault, TABLE);
    Side stock = rig.pipeline(false).side(null);
    Side cached = rig.pipeline(true).restartable().side(null);
    try (SideBySide both = new SideBySide(postgres, "public", stock, cached)) {
      both.sync();
      cached.job().checkpoint();
      String walsender = "SELECT active_pid FROM pg_replication_slots WHERE slot_name = 'cached'";
      List<String> first = postgres.query(walsender);
      for (int batch = 0; batch < 60; batch++) {
        postgres.execute(
            "INSERT INTO t SELECT g, g FROM generate_series(%d, %d) g"
                .formatted(100 * batch, 100 * batch + 99));
        Thread.sleep(30);
        if (batch == 30 && fault.equals("failover")) {
          cached.recording().failAfter(150);
        } else if (batch == 30) {
          postgres.execute("SELECT pg_terminate_backend(" + first.get(0) + ")");
        }
      }
      both.sync();
      postgres.execute("UPDATE t SET n = 0 WHERE id < 10");
      both.sync();
      assertThat(cached.job().failure()).isEmpty();
      assertThat(postgres.query(walsender)).isNotEqualTo(first);
      assertThat(distinctChanges(cached)).hasSize(6_010).isEqualTo(distinctChanges(stock));
      assertServed(cached.job(), 10);
    }
  }

  @Test
  void aSlotIsFlushedToWhereStocksIs() throws Exception {
    rig.create("flushed", TABLE);
    try (SideBySide both = rig.sideBySide(pipeline -> {})) {
      both.sync();
      postgres.execute("INSERT INTO t VALUES (1, 1)");
      postgres.execute("UPDATE t SET n = 2");
      String written = postgres.query("SELECT pg_current_wal_insert_lsn()").get(0);
      assertThat(both.assertSame()).isEmpty();
      Await.until(
          "both slots to be flushed to one place",
          () ->
              postgres
                  .query(
                      "SELECT count(DISTINCT confirmed_flush_lsn) = 1 AND min(confirmed_flush_lsn - '"
                          + written
                          + "') >= 0 FROM pg_replication_slots")
                  .equals(List.of("t")));
      assertServed(both.cached.job(), 2);
    }
  }

  @Test
  void theOptionTurnsThePlansOff() throws Exception {
    rig.create("unplanned", TABLE + "; INSERT INTO t VALUES (0, 0)");
    try (SideBySide both =
        rig.sideBySide(pipeline -> pipeline.set("schema-cache.pgoutput.enabled", "false"))) {
      both.sync();
      postgres.execute("INSERT INTO t VALUES (1, 1)");
      assertThat(both.assertSame()).isEmpty();
      assertThat(
              Stream.of(
                      "pgoutput.enabled",
                      "pgoutput.decodedRowCount",
                      "pgoutput.builtSnapshotRowCount",
                      "catalog.enabled")
                  .map(both.cached.job()::metric))
          .containsExactly(List.of(0L), List.of(0L), List.of(0L), List.of(1L));
    }
  }

  /** A restart repeats what came after its checkpoint. */
  private static List<String> distinctChanges(Side side) {
    return Events.describe(
            SideBySide.eventsOf(side).stream().filter(DataChangeEvent.class::isInstance).toList())
        .stream()
        .distinct()
        .toList();
  }
}
