package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Shared;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Random tables on a real server, against stock. For the long mode, raise {@code binlog.rows}. */
class BinlogPropertyIT {
  private static final long ROWS = Long.getLong("binlog.rows", 40_000);
  private static final String USE = "CREATE DATABASE IF NOT EXISTS bench; USE bench; ";

  private static MySqlServer mysql;

  @BeforeAll
  static void start() throws Exception {
    mysql = Shared.mysql(MySqlServer.gtids());
  }

  @AfterEach
  void resetTheServer() throws SQLException {
    mysql.execute(
        "SET GLOBAL binlog_row_metadata = MINIMAL, GLOBAL log_bin_use_v1_row_events = OFF, GLOBAL binlog_checksum = CRC32");
  }

  @Test
  void randomTablesGiveStocksCellsAndStructs() throws Exception {
    long rows = 0;
    long images = 0;
    long compared = 0;
    int seed = 0;
    for (; rows < ROWS; seed++) {
      Random random = new Random(seed * 7_919L);
      mysql.execute(
          "SET GLOBAL binlog_row_metadata = %s, GLOBAL log_bin_use_v1_row_events = %s, GLOBAL binlog_checksum = %s"
              .formatted(
                  seed % 3 == 0 ? "FULL" : "MINIMAL",
                  seed % 7 == 1,
                  seed % 11 == 2 ? "NONE" : "CRC32"));
      int[] kinds = random.ints(1 + random.nextInt(40), 0, RandomSqlColumn.KINDS).toArray();
      if (seed % 25 == 9) {
        kinds = random.ints(245 + random.nextInt(20), 0, 23).toArray(); // The count takes 3 bytes.
      }
      boolean partial = seed % 13 == 5;
      String life = RandomSqlTable.life("t", kinds, 100, ROWS > 1_000_000 ? 100 : 12, random);
      byte[] binlog =
          mysql.binlogOf(USE + (partial ? "SET binlog_row_image = MINIMAL; " : "") + life);
      Map<String, String> options =
          BinlogDifferential.OPTIONS.get(
              seed % 2 == 0 ? 0 : seed / 2 % BinlogDifferential.OPTIONS.size());
      BinlogReplay planned;
      try {
        planned =
            new BinlogDifferential(options, 0, random.nextBoolean())
                .check(BinlogReplay.split(binlog))
                .planned;
      } catch (AssertionError e) {
        throw new AssertionError("Seed " + seed + ", " + options, e);
      }
      assertThat(planned.mismatches()).as("seed %d", seed).isEqualTo(0);
      assertThat(planned.metric("handedOverRowCount")).as("seed %d", seed).isZero();
      rows += planned.metric("decodedRowCount");
      images += planned.metric("builtImageCount");
      compared += planned.metric("comparisonCount");
    }
    System.out.printf(
        "%,d rows of %,d tables decoded, %,d images built, %,d comparisons by the plans themselves%n",
        rows, seed, images, compared);
    assertThat(images).isGreaterThan(rows).isGreaterThan(4 * compared);
  }

  @Test
  void anEventTooLargeForTheDecoderGoesToStockAndItsStructsAreStillPlanned() throws Exception {
    byte[] binlog =
        mysql.binlogOf(
            USE
                + "CREATE TABLE big (id INT PRIMARY KEY, body LONGTEXT); INSERT INTO big VALUES (1, REPEAT('x', 200000)); UPDATE big SET id = 2; DROP TABLE big");
    BinlogReplay planned =
        new BinlogDifferential(Map.of(), 0, true).check(BinlogReplay.split(binlog)).planned;
    assertThat(
            Stream.of("decodedRowCount", "handedOverRowCount", "builtImageCount")
                .map(planned::metric))
        .containsExactly(1L, 1L, 3L);
  }

  @Test
  void theStatementsOfTheRecordingGiveStocksResultsLiveToo() throws Exception {
    Random random = new Random(1);
    int[] narrow =
        IntStream.concat(
                IntStream.range(0, RandomSqlColumn.SHORT_KINDS),
                random.ints(24, 10, RandomSqlColumn.SHORT_KINDS))
            .toArray();
    int[] blobs = IntStream.range(0, 18).map(i -> RandomSqlColumn.SHORT_KINDS + i % 6).toArray();
    byte[] binlog =
        mysql.binlogOf(
            USE
                + RandomSqlTable.life("narrow", narrow, 14, 4, random)
                + "; "
                + RandomSqlTable.life("blobs", blobs, 5, 4, random)
                + "; SET binlog_row_image = MINIMAL; "
                + RandomSqlTable.life(
                    "partial", new int[] {6, 13, 25, 19, 16, 0, 2, 17}, 4, 4, random));
    assertThat(
            new BinlogDifferential(Map.of(), 0, true)
                .check(BinlogReplay.split(binlog))
                .planned
                .mismatches())
        .isZero();
    if (Boolean.getBoolean("binlog.record")) {
      Files.write(Project.ROOT.resolve("tests/src/test/resources/binlog/recorded.binlog"), binlog);
    }
  }
}
