package io.schemacache.postgres.fix.position;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.postgres.fix.reader.StreamFixes;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("restore-position")
class RestorePositionTest {
  /** Transaction 8 began before 7 and commits after it. Its last three rows are a COPY's. */
  private static final String STREAM =
      "B:7:120 I:110 C:120 B:8:200 I:100 I:150 I:150 I:150 C:200 B:9:300 I:208 C:300";

  @ParameterizedTest
  @CsvSource({
    "lsn=0, I:110 I:100 I:150 I:150 I:150 I:208",
    "lsn=110 lsn_proc=110 txId=7, I:100 I:150 I:150 I:150 I:208",
    "lsn=100 lsn_proc=100 lsn_commit=128 txId=8, I:150 I:150 I:150 I:208",
    "lsn=150 lsn_proc=150 lsn_commit=128 txId=8 schema-cache.changes-at-lsn=2, I:150 I:208",
    "lsn=208 lsn_proc=208 lsn_commit=208 txId=8, I:208"
  })
  void aRestoredStreamGivesWhatItsOffsetDoesNotCover(String offset, String expected) {
    StreamFixes fixes = new StreamFixes(type -> false);
    fixes.add(
        new RestorePosition(
            new Progress(
                Stream.of(offset.split(" ", -1))
                    .map(pair -> pair.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])))));

    assertThat(changesThrough(fixes))
        .as("Debezium's search for its position")
        .isEqualTo("I:110 I:100 I:150 I:150 I:150 I:208");
    fixes.closed();
    assertThat(changesThrough(fixes)).isEqualTo(expected);
  }

  private static String changesThrough(StreamFixes fixes) {
    StringJoiner given = new StringJoiner(" ");
    for (String message : STREAM.split(" ", -1)) {
      String[] parts = message.split(":", -1);
      long position = Long.parseLong(parts[parts.length - 1]);
      if (parts[0].equals("B")) {
        fixes.place.begin(position, Long.parseLong(parts[1]));
      }
      if (!fixes.drops((byte) message.charAt(0), position) && parts[0].equals("I")) {
        given.add(message);
      }
    }
    return given.toString();
  }
}
