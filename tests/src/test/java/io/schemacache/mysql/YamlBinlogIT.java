package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Polls;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SideBySide;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The binlog plans through a job's life, on a server with GTIDs. */
class YamlBinlogIT {
  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql(MySqlServer.gtids()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gtid", "file"})
  void aStartFromAnOffset(String kind) throws Exception {
    create(rig, kind);
    rig.server.execute("FLUSH BINARY LOGS");
    String gtids = rig.server.query("SELECT @@gtid_executed").get(0);
    String file = rig.server.query("SHOW MASTER STATUS").get(0);
    rig.server.execute(Sql.insert(kind, 11, 15));
    Consumer<Pipeline> start =
        pipeline -> {
          pipeline.set("scan.startup.mode", "specific-offset");
          if (kind.equals("gtid")) {
            pipeline.set("scan.startup.specific-offset.gtid-set", gtids);
          } else {
            pipeline
                .set("scan.startup.specific-offset.file", file)
                .set("scan.startup.specific-offset.pos", "4");
          }
        };
    try (SideBySide both = rig.sideBySide(kind, start)) {
      both.sync();
      rig.server.execute(
          "UPDATE %s.t SET n = 0; FLUSH BINARY LOGS; UPDATE %<s.t SET n = 1".formatted(kind));
      assertThat(both.assertSame()).isEmpty();
      assertThat(SideBySide.eventsOf(both.cached))
          .filteredOn(DataChangeEvent.class::isInstance)
          .hasSize(35);
      PlanMetrics.assertServed(both.cached.job(), 30);
    }
  }

  @Test
  void aKilledReplicationConnection() throws Exception {
    create(rig, "killed");
    String dumps =
        "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'";
    try (SideBySide both =
        rig.sideBySide(
            "killed",
            pipeline ->
                pipeline.restartable().set("debezium.connect.keep.alive.interval.ms", "1000"))) {
      both.sync();
      rig.server.execute("UPDATE killed.t SET n = 0");
      both.sync();
      both.stock.job().checkpoint();
      both.cached.job().checkpoint();
      List<String> connections = rig.server.query(dumps);
      for (String id : connections) {
        rig.server.execute("KILL " + id);
      }
      both.sync();
      assertThat(rig.server.query(dumps)).isNotEmpty().doesNotContainAnyElementsOf(connections);
      long before = both.cached.job().total("binlog.decodedRowCount");
      rig.server.execute("UPDATE killed.t SET n = 1; UPDATE killed.t SET n = 2");
      both.sync();
      assertThat(both.cached.job().failure()).isEmpty();
      assertThat(changesOf(both.cached)).hasSize(40).isEqualTo(changesOf(both.stock));
      PlanMetrics.assertServed(both.cached.job(), before + 20);
    }
  }

  /**
   * More polls would put more checkpoints inside a rows event, where stock's restore loses rows.
   */
  @ParameterizedTest
  @ValueSource(strings = {"initial", "latest-offset"})
  void theBinlogIsPolledAsStockPollsIt(String mode) throws Exception {
    String database = mode.replace('-', '_');
    create(rig, database);
    try (Job job = rig.pipeline(true, database).set("scan.startup.mode", mode).start()) {
      assertThat(Polls.meanMillis(job, 5)).isGreaterThan(Polls.STOCK_AT_LEAST);
    }
  }

  @Test
  void theUsersPollIntervalHoldsForTheBinlog() throws Exception {
    create(rig, "slowly");
    try (Job job = rig.pipeline(true, "slowly").set("debezium.poll.interval.ms", "1500").start()) {
      assertThat(Polls.meanMillis(job, 3)).isGreaterThan(900);
    }
  }

  @Test
  void theOptionTurnsThePlansOff() throws Exception {
    assertThat(
            runWithoutPlans(
                rig, "off", 1, pipeline -> pipeline.set("schema-cache.binlog.enabled", "false")))
        .singleElement()
        .asString()
        .contains(
            "fast path is on", "Binlog plans are off.", "Snapshot chunks are polled every 25 ms.");
  }

  /** Compares both sources where the plans must not run, and returns what we log. */
  static List<String> runWithoutPlans(
      Rig rig, String database, long fastPath, Consumer<Pipeline> edit) throws Exception {
    create(rig, database);
    return Logs.of(
        () -> {
          try (SideBySide both = rig.sideBySide(database, edit)) {
            both.sync();
            rig.server.execute("UPDATE " + database + ".t SET n = 0");
            assertThat(both.assertSame()).isEmpty();
            assertThat(
                    Stream.of("binlog.enabled", "binlog.builtImageCount", "fastPathEnabled")
                        .map(both.cached.job()::total))
                .containsExactly(0L, 0L, fastPath);
          }
        });
  }

  private static void create(Rig rig, String database) throws SQLException {
    rig.server.execute(Sql.database(database, 10) + "; " + SideBySide.createMarks(database));
  }

  /** A restarted job announces its tables again, and only one of the two may have restarted. */
  private static List<String> changesOf(SideBySide.Side side) {
    return Events.describe(
        SideBySide.eventsOf(side).stream().filter(DataChangeEvent.class::isInstance).toList(), 10);
  }
}
