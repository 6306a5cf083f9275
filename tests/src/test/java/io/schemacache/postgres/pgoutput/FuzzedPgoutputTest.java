package io.schemacache.postgres.pgoutput;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.postgres.pgoutput.PgoutputReplay.Message;
import io.schemacache.testkit.Programs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Cuts and alters recorded rows, in a JVM whose heap no wrong length fits. {@code -Dpgoutput.fuzz}
 * sets how often each is altered.
 */
@Tag("child-jvm")
class FuzzedPgoutputTest {
  private static final int[] EDGES = {
    0, 1, 0x7F, 0x80, 0xFF, 'n', 'u', 't', 'b', 'O', 'K', 'N', '-', '.', ':', '9'
  };

  @Test
  @Timeout(600)
  void aCutOrAlteredMessageGivesStocksResultOrStocksFailure() throws Exception {
    List<String> options =
        List.of(
            "-ea",
            "-Xmx48m",
            "-XX:+UseSerialGC",
            "-XX:-OmitStackTraceInFastThrow",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
    assertThat(
            Programs.run(
                Programs.java(
                    options,
                    Programs.ownClassPath(),
                    getClass().getName(),
                    List.of(System.getProperty("pgoutput.fuzz", "60")))))
        .containsPattern("[1-9]\\d{2,} failed alike, [1-9]\\d{2,} were decoded");
  }

  public static void main(String[] args) throws Exception {
    Random random = new Random(1);
    PgoutputDifferential both =
        new PgoutputDifferential(Map.of(), RecordedCatalog::new, 0, true)
            .check(PgoutputDifferential.recorded());
    long failed = 0;
    for (Message message : PgoutputDifferential.recorded()) {
      both.check(message);
      for (int i = message.isRow() ? Integer.parseInt(args[0]) : 0; i > 0; i--) {
        byte[] bytes =
            i % 4 == 0
                ? Arrays.copyOf(message.bytes(), random.nextInt(message.bytes().length))
                : message.bytes().clone();
        for (int changes = i % 4; changes > 0; changes--) {
          bytes[random.nextInt(1, bytes.length)] =
              (byte)
                  (random.nextBoolean()
                      ? EDGES[random.nextInt(EDGES.length)]
                      : random.nextInt(256));
        }
        failed += both.check(new Message(message.lsn(), bytes)) ? 1 : 0;
        // A compared message is decoded twice, and a class may have been loaded.
        assertThat(both.allocatedMore).as("bytes allocated beyond stock's").isLessThan(1 << 20);
      }
    }
    assertThat(both.planned.mismatches()).isEqualTo(0);
    System.out.printf(
        "%d failed alike, %d were decoded%n", failed, both.planned.metric("decodedRowCount"));
  }
}
