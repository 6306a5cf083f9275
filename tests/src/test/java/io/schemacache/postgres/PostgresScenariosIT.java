package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.Events;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Polls;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SideBySide.Side;
import java.util.List;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock and cached on a real Postgres. */
class PostgresScenariosIT extends OnPostgres {

  @Test
  void everyCommonTypeInTheSnapshotAndTheStreamAndAfterAddColumn() throws Exception {
    String columns =
        """
        b boolean, i2 smallint, i8 bigint, f4 real, f8 double precision, n numeric(12,2), wide numeric(30,6), cash money,
        c char(3), v varchar(20), big text, raw bytea, d date, t3 time(3), t6 time, ts timestamp, ts3 timestamp(3), tz %s,
        span interval, u uuid, j json, jb jsonb, x xml, ip inet, bits bit(3), m mood, ints int[], texts text[], moods %s"""
            // The pipeline connector refuses a table with an array of enums.
            .formatted(ZONED_AS_IN_STOCK, Rig.ROUTE == Rig.Route.YAML ? "varchar(9)[]" : "mood[]");
    String values =
        """
        true, -32768, 9223372036854775807, 'NaN', '-Infinity', -1234567890.12, 123456789012345678901234.5, 12.34,
        'a', '河流😀', (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 400) g), '\\x00ff0102030405060708', '1969-12-31',
        '23:59:59.999', '00:00:00.000001', '1969-12-31 23:59:59.999999', '2024-02-29 12:34:56.789', '2024-02-29 12:34:56.123456+08',
        '1 day 2 hours', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1}', '[1, null]', '<a/>', '127.0.0.1', B'101', 'happy',
        '{1,2,3}', '{"one long element",b}', '{sad,happy}'""";
    try (SideBySide both =
        start(
            "common",
            columns,
            "INSERT INTO t VALUES (1, " + values + "); INSERT INTO t VALUES (2)")) {
      // The first UPDATE leaves the TOAST value in big unchanged.
      postgres.execute(
          "INSERT INTO t VALUES (3, "
              + values
              + "); INSERT INTO t VALUES (4); UPDATE t SET i2 = 7; UPDATE t SET ints = '{}', v = NULL; DELETE FROM t WHERE id = 1");
      assertThat(both.assertSame()).isEmpty();
      assertThat(both.cached.job().total("fastPathCount")).isGreaterThan(13);
      assertThat(both.cached.job().total("handOverCount")).isZero();
      assertThat(both.cached.job().total("missCount"))
          .as("a few shapes, not each row")
          .isLessThan(8);
      assertThat(both.cached.job().metric("fastPathEnabled")).containsExactly(1L);
      PostgresStreamIT.assertServed(both.cached.job(), 10);
      assertThat(both.cached.job().total("pgoutput.handedOverRowCount")).isZero();
      assertThat(both.cached.job().total("pgoutput.builtSnapshotRowCount"))
          .isGreaterThanOrEqualTo(2);
      assertThat(both.cached.job().total("pgoutput.handedOverSnapshotRowCount")).isZero();

      postgres.execute("ALTER TABLE t ADD COLUMN added bigint; UPDATE t SET added = 5000000000");
      if (Rig.ROUTE == Rig.Route.YAML) {
        both.sync(); // Stock does not announce the new column.
      } else {
        assertThat(both.assertSame()).isEmpty();
      }
      assertThat(lastRowOf(both.cached).getLong(30)).isEqualTo(5_000_000_000L);
    }
  }

  /** Some of these fail in stock, depending on the release. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"endless | timestamp | 'infinity'", "spots | point | '(1.5,2)'"})
  void anOddValueActsAsInStock(String schema, String type, String value) throws Exception {
    try (SideBySide both = start(schema, "odd " + type, "INSERT INTO t VALUES (1)")) {
      postgres.execute("INSERT INTO t VALUES (2, " + value + "); UPDATE t SET odd = " + value);
      Optional<String> failure = both.assertSame();
      assertThat(failure.isPresent()).as("Failure: %s", failure).isEqualTo(failsInStock(schema));
      if (schema.equals("bare")) {
        assertThat(both.cached.job().total("reason.unsupported_column.handOverCount")).isEqualTo(4);
      }
    }
  }

  @ParameterizedTest
  @Tag("not-YAML") // The cases show that a YAML pipeline corrects these.
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "endless_zoned | timestamptz | '-infinity'",
        "blobs | bytea[] | ARRAY['\\x0102'::bytea]",
        "holes | int[] | '{1,NULL,3}'",
        "bare | numeric | 12345.678"
      })
  void withNoDeclarationAnOddTypeActsAsInStock(String schema, String type, String value)
      throws Exception {
    anOddValueActsAsInStock(schema, type, value);
  }

  @Test
  void oneLineSaysThatItIsOnAndNothingSpeaksOfTheBinlog() throws Exception {
    rig.create("logged", "");
    List<String> log =
        Logs.of(
            () -> {
              Side side = rig.pipeline(true).slot("logged").side(null);
              try (Job job = side.job()) {
                job.await("the snapshot", () -> !side.recording().changes().isEmpty());
                assertThat(job.metric("fastPathCount")).containsExactly(1L);
                assertThat(job.metric("binlog.enabled")).isEmpty();
              }
            });
    assertThat(log)
        .singleElement()
        .asString()
        .contains("fast path is on", "read alone", "Pgoutput plans are on", "polled every 25 ms")
        .doesNotContain("Binlog");
  }

  @Test
  void theLogIsPolledAsStockPollsIt() throws Exception {
    try (SideBySide both = start("polled", "n int", "INSERT INTO t VALUES (1, 1)")) {
      assertThat(Polls.meanMillis(both.cached.job(), 5)).isGreaterThan(Polls.STOCK_AT_LEAST);
    }
  }

  @Test
  @Tag("not-YAML") // The cases show that a YAML pipeline stops, and names the remedy.
  void anUpdateWithNoOldRowFailsAsInStock() throws Exception {
    try (SideBySide both =
        start(
            "keyed",
            "n int",
            "INSERT INTO t VALUES (1, 1); ALTER TABLE t REPLICA IDENTITY DEFAULT")) {
      postgres.execute("UPDATE t SET n = 2");
      assertThat(both.assertSame()).get().asString().contains("NullPointerException");
    }
  }

  @Test
  void aSavepointRestoresWithTheOtherSourceAndBack() throws Exception {
    create("moved", "n int", "INSERT INTO t SELECT g, g FROM generate_series(1, 5) g");
    Side stock = rig.pipeline(false).side(null);
    Pipeline pipeline = rig.pipeline(false).slot("moving");
    String savepoint = null;
    try {
      for (int round = 0; round < 3; round++) {
        pipeline.cached(round == 1);
        Side moving = pipeline.side(savepoint);
        SideBySide both = new SideBySide(postgres, "public", stock, moving);
        both.sync();
        postgres.execute("UPDATE t SET n = n + 1");
        both.sync();
        assertThat(changesOf(moving)).hasSize(10 * (round + 1)).isEqualTo(changesOf(stock));
        assertThat(moving.job().total("fastPathCount") >= 10).isEqualTo(round == 1);
        if (round == 1) {
          PostgresStreamIT.assertServed(moving.job(), 10);
        }
        savepoint = moving.job().stopWithSavepoint(rig.folder);
        postgres.execute("UPDATE t SET n = -n");
      }
    } finally {
      stock.job().close();
    }
  }

  private static boolean failsInStock(String oddValue) {
    return oddValue.equals("endless_zoned")
        || (oddValue.equals("holes") && !Release.atLeast("3.6"));
  }

  private static RecordData lastRowOf(Side side) {
    List<Event> events = SideBySide.eventsOf(side);
    return ((DataChangeEvent) events.get(events.size() - 1)).after();
  }

  private static List<String> changesOf(Side side) {
    return Events.describe(
        SideBySide.eventsOf(side).stream().filter(DataChangeEvent.class::isInstance).toList(), 5);
  }

  private SideBySide start(String schema, String columns, String rows) throws Exception {
    create(schema, columns, rows);
    SideBySide both = rig.sideBySide(pipeline -> {});
    both.sync();
    return both;
  }

  private void create(String database, String columns, String rows) throws Exception {
    rig.create(
        database,
        "CREATE TYPE mood AS ENUM ('sad', 'happy'); CREATE TABLE t (id int PRIMARY KEY, "
            + columns
            + "); ALTER TABLE t REPLICA IDENTITY FULL; "
            + rows);
  }
}
