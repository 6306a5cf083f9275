package io.schemacache.postgres.pgoutput;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.postgres.pgoutput.PgoutputReplay.Message;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/**
 * Random tables on a real server, whose messages go through stock and through the plans. {@code
 * -Dpgoutput.rows} sets how many.
 */
class PgoutputPropertyIT {
  private static final List<String> ZONES =
      List.of(
          "UTC", "Asia/Kathmandu", "America/St_Johns", "Europe/Amsterdam", "Pacific/Kiritimati");
  private static final List<String> IDENTITIES =
      List.of("FULL", "FULL", "FULL", "DEFAULT", "INDEX", "NOTHING");

  @Test
  void randomTablesGiveStocksRecordsOffsetsAndFailures() throws Exception {
    long wanted = Long.getLong("pgoutput.rows", 15_000);
    int batch = (int) Math.min(1_000, wanted / 750);
    long rows = 0;
    long planned = 0;
    long built = 0;
    TimeZone original = TimeZone.getDefault();
    PostgresServer server = start();
    try {
      server.execute(RandomPostgresTable.TYPES);
      for (int seed = 0; rows < wanted; seed++) {
        Random random = new Random(seed);
        TimeZone.setDefault(TimeZone.getTimeZone(ZONES.get(seed % 4)));
        RandomPostgresTable table = new RandomPostgresTable("t" + seed, random);
        String identity = IDENTITIES.get(random.nextInt(IDENTITIES.size()));
        server.execute(table.create(identity));
        // Without an identity, the server refuses all but INSERTs.
        server.execute(
            "SELECT setseed("
                + random.nextDouble()
                + "); "
                + (identity.equals("NOTHING") ? table.insert(1, batch) : table.changes(batch)));
        String settings =
            "SET TimeZone = '"
                + ZONES.get(random.nextInt(ZONES.size()))
                + "'"
                + (seed % 7 == 6
                    ? "; SET IntervalStyle = iso_8601; SET extra_float_digits = -3; SET bytea_output = escape"
                    : "");
        List<Message> messages = PgoutputReplay.take(server, "slot", settings);
        try (PgoutputDifferential both =
            new PgoutputDifferential(
                PgoutputDifferential.OPTIONS.get(Math.max(0, random.nextInt(-3, 5))),
                PgoutputReplay.catalogOf(server),
                0,
                random.nextBoolean())) {
          assertThat(both.check(messages).planned.mismatches()).as("seed %d", seed).isEqualTo(0);
          assertThat(both.planned.metric("enabled")).isOne();
          rows += messages.stream().filter(Message::isRow).count();
          planned += both.planned.metric("decodedRowCount");
          built += both.planned.metric("builtImageCount");
        }
        server.execute("DROP TABLE t" + seed);
      }
    } finally {
      TimeZone.setDefault(original);
    }
    System.out.printf(
        "Compared %d rows; the plans decoded %d, and built %d images%n", rows, planned, built);
    assertThat(List.of(planned, built)).allMatch(count -> count > wanted * 3 / 4);
  }

  /**
   * {@code -Dpgoutput.record=<file>} also keeps the messages, for the tests that have no server.
   */
  @Test
  void theRecordedTablesGiveStocksRecordsWithTheRealCatalogToo() throws Exception {
    PostgresServer server = start();
    RandomPostgresTable full = new RandomPostgresTable("full_identity", 1);
    RandomPostgresTable keyed = new RandomPostgresTable("keyed", 2);
    server.execute(
        full.create("FULL") + "; " + keyed.create("DEFAULT") + "; CREATE TABLE uncaptured (n int)");
    for (String sql :
        List.of(
            full.changes(8),
            keyed.changes(3),
            "INSERT INTO uncaptured VALUES (1)",
            "ALTER TABLE full_identity ALTER c3 TYPE int8",
            full.insert(1, 2))) {
      server.execute("SELECT setseed(0.5); " + sql);
    }
    List<Message> messages = PgoutputReplay.take(server, "slot", "SET TimeZone = 'Asia/Kathmandu'");
    try (PgoutputDifferential both =
        new PgoutputDifferential(Map.of(), PgoutputReplay.catalogOf(server), 0, true)) {
      assertThat(both.check(messages).planned.metric("decodedRowCount")).isGreaterThan(40);
    }
    if (System.getProperty("pgoutput.record") != null) {
      Files.write(
          Path.of(System.getProperty("pgoutput.record")),
          messages.stream()
              .map(
                  message ->
                      message.lsn() + " " + Base64.getEncoder().encodeToString(message.bytes()))
              .toList());
    }
  }

  private static PostgresServer start() throws Exception {
    PostgresServer server = Shared.postgres();
    server.useNew("random");
    server.execute("SELECT pg_create_logical_replication_slot('slot', 'pgoutput')");
    return server;
  }
}
