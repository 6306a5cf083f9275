package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.YamlRig.Pipeline;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Jars;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Polls;
import io.schemacache.testkit.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The binlog plans through a job's life, on a server with GTIDs. */
class YamlBinlogIT {
  @TempDir static Path folder;
  private static YamlRig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new YamlRig(folder, "--gtid-mode=ON", "--enforce-gtid-consistency=ON");
  }

  @AfterAll
  static void stop() throws IOException {
    if (rig != null) {
      rig.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gtid", "file"})
  void aStartFromAnOffset(String kind) throws Exception {
    create(kind);
    rig.mysql.execute("FLUSH BINARY LOGS");
    String gtids = rig.mysql.query("SELECT @@gtid_executed").get(0);
    String file = rig.mysql.query("SHOW MASTER STATUS").get(0);
    rig.mysql.execute(Sql.insert(kind, 11, 15));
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
      rig.mysql.execute(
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
    create("killed");
    String dumps =
        "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'";
    try (SideBySide both =
        rig.sideBySide(
            "killed",
            pipeline ->
                pipeline.restartable().set("debezium.connect.keep.alive.interval.ms", "1000"))) {
      both.sync();
      rig.mysql.execute("UPDATE killed.t SET n = 0");
      both.sync();
      both.stock.job().checkpoint();
      both.cached.job().checkpoint();
      List<String> connections = rig.mysql.query(dumps);
      for (String id : connections) {
        rig.mysql.execute("KILL " + id);
      }
      both.sync();
      assertThat(rig.mysql.query(dumps)).isNotEmpty().doesNotContainAnyElementsOf(connections);
      long before = both.cached.job().total("binlog.decodedRowCount");
      rig.mysql.execute("UPDATE killed.t SET n = 1; UPDATE killed.t SET n = 2");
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
    create(database);
    try (Job job = rig.pipeline("mysql-cached", database).set("scan.startup.mode", mode).start()) {
      assertThat(Polls.meanMillis(job, 5)).isGreaterThan(Polls.STOCK_AT_LEAST);
    }
  }

  @Test
  void theUsersPollIntervalHoldsForTheBinlog() throws Exception {
    create("slowly");
    try (Job job =
        rig.pipeline("mysql-cached", "slowly").set("debezium.poll.interval.ms", "1500").start()) {
      assertThat(Polls.meanMillis(job, 3)).isGreaterThan(900);
    }
  }

  @Test
  void theOptionTurnsThePlansOff() throws Exception {
    assertThat(
            runWithoutPlans(
                "off", 1, pipeline -> pipeline.set("schema-cache.binlog.enabled", "false")))
        .singleElement()
        .asString()
        .contains(
            "fast path is on", "Binlog plans are off.", "Snapshot chunks are polled every 25 ms.");
  }

  /** The official jar, with a private field renamed in its class's constant pool. */
  @ParameterizedTest
  @CsvSource({
    "org/apache/flink/cdc/connectors/mysql/source/reader/MySqlSplitReader, reusedBinlogReader",
    "com/github/shyiko/mysql/binlog/io/ByteArrayInputStream, blockLength",
    "io/debezium/relational/TableSchema, valueGenerator",
    "org/apache/flink/cdc/connectors/shaded/org/apache/kafka/connect/data/Struct, values"
  })
  void aReleaseWithNoPlaceForThePlansGivesOneWarning(String owner, String field) throws Exception {
    Path jar = Jars.withRenamedMember(YamlRig.OFFICIAL, folder, owner, field);
    // The row encoder needs a struct's values too.
    long fastPath = field.equals("values") ? 0 : 1;
    assertThat(
            runWithoutPlans(
                "no_" + field.toLowerCase(Locale.ROOT),
                fastPath,
                pipeline -> pipeline.connector(jar)))
        .filteredOn(line -> !line.contains("fast path is"))
        .singleElement()
        .asString()
        .contains("WARN", "no place", fastPath == 1 ? field : "StructValues");
  }

  private static List<String> runWithoutPlans(
      String database, long fastPath, Consumer<Pipeline> edit) throws Exception {
    create(database);
    return Logs.of(
        () -> {
          try (SideBySide both = rig.sideBySide(database, edit)) {
            both.sync();
            rig.mysql.execute("UPDATE " + database + ".t SET n = 0");
            assertThat(both.assertSame()).isEmpty();
            assertThat(
                    Stream.of("binlog.enabled", "binlog.builtImageCount", "fastPathEnabled")
                        .map(both.cached.job()::total))
                .containsExactly(0L, 0L, fastPath);
          }
        });
  }

  private static void create(String database) throws SQLException {
    rig.mysql.execute(Sql.database(database, 10) + "; " + SideBySide.createMarks(database));
  }

  /** A restarted job announces its tables again, and only one of the two may have restarted. */
  private static List<String> changesOf(SideBySide.Side side) {
    return Events.describe(
        SideBySide.eventsOf(side).stream().filter(DataChangeEvent.class::isInstance).toList(), 10);
  }
}
