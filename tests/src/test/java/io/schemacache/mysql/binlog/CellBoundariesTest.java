package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Events made byte by byte, for the types and limits that the recorded binlog lacks. */
class CellBoundariesTest {
  private static final int TABLE_MAP = 19;
  private static final int WRITE_ROWS = 30;
  private static final int UPDATE_ROWS = 31;
  private static final String TABLE_ID_AND_FLAGS = "0100000000000000";

  private final BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true);

  CellBoundariesTest() throws Exception {
    both.check(BinlogDifferential.recorded().subList(0, 1)); // The format description.
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "old TIME,                       0b, '',   40e201,             true",
    "old TIMESTAMP,                  07, '',   00e1f505,           true",
    "old DATETIME,                   0c, '',   80c5aa8b68120000,   true",
    "old DECIMAL,                    00, '',   00,                 false",
    "VARCHAR of 255 bytes,           0f, ff00, 0161,               true",
    "VARCHAR of 256 bytes,           0f, 0001, 010061,             true",
    "CHAR of 256 bytes,              fe, ee00, 010061,             true",
    "CHAR of an unknown kind,        fe, 0101, 0161,               false",
    "SET of 1 byte,                  fe, f801, 05,                 true",
    "SET of 8 bytes,                 fe, f808, 0102030405060788,   true",
    "SET of 9 bytes,                 fe, f809, 010203040506070809, false",
    "DECIMAL with only a fraction,   f6, 0202, e3,                 true",
    "DECIMAL whose first byte is 0,  f6, 0200, 00,                 false",
    "DECIMAL of a digit too many,    f6, 0200, e4,                 false",
    "DECIMAL of 18 digits,           f6, 1200, bb9ac9ff3b9ac9ff,   true",
    "DECIMAL of 19 digits,           f6, 1300, 893b9ac9ff3b9ac9ff, true",
    "TIMESTAMP just under a second,  11, 02,   05f5e10063,         true",
    "TIMESTAMP with a whole second,  11, 02,   05f5e10064,         false"
  })
  void aCellIsReadAsInStock(String name, String type, String meta, String cell, boolean planned) {
    // An INT follows, to show where the cell ended.
    String image = "00" + cell + "2a000000";
    both.check(List.of(tableMap("02", type + "03", meta, "03")));

    check(event(WRITE_ROWS, TABLE_ID_AND_FLAGS + "0200" + "02" + "03" + image), planned);
    check(event(UPDATE_ROWS, TABLE_ID_AND_FLAGS + "0200" + "02" + "0303" + image + image), planned);
  }

  @ParameterizedTest
  @CsvSource({"250, fa, true", "251, fb, false", "251, fcfb00, true", "256, fc0001, true"})
  void theCountOfColumnsIsReadAsInStock(int columns, String count, boolean planned) {
    int bitmap = (columns + 7) / 8;
    String rightCount = "fc%02x%02x".formatted(columns % 256, columns / 256);
    both.check(List.of(tableMap(rightCount, "01".repeat(columns), "", "ff".repeat(bitmap))));

    check(
        event(
            WRITE_ROWS,
            TABLE_ID_AND_FLAGS
                + "0200"
                + count
                + "ff".repeat(bitmap)
                + "00".repeat(bitmap)
                + "07".repeat(columns)),
        planned);
  }

  @Test
  void anEventWithoutRowsNeedsNoTableMap() {
    check(event(WRITE_ROWS, TABLE_ID_AND_FLAGS + "0200" + "01" + "01"), false);
  }

  @Test
  void aTableMapThatIsCutFailsAsInStock() {
    byte[] map = tableMap("01", "03", "", "01");

    assertThat(both.check(() -> new ByteArrayInputStream(map, 0, 30)).failure())
        .contains("EOFException");
  }

  @Test
  void onlyAPlansFirstEventIsCompared() {
    both.check(List.of(tableMap("01", "03", "", "01")));
    long before = both.planned.metric("comparisonCount");

    check(event(WRITE_ROWS, TABLE_ID_AND_FLAGS + "0200" + "01" + "01" + "002a000000"), true);

    assertThat(both.planned.metric("comparisonCount") - before).isOne();
  }

  /** Plays an event twice, since a plan's first gets stock's result. */
  private void check(byte[] rows, boolean planned) {
    long before = both.planned.metric("decodedRowCount");

    both.check(List.of(rows, rows));

    assertThat(both.planned.mismatches()).isEqualTo(0);
    assertThat(both.planned.metric("decodedRowCount") - before).isEqualTo(planned ? 2 : 0);
  }

  private static byte[] tableMap(String count, String types, String meta, String nullable) {
    String names = "016400" + "017400";
    return event(
        TABLE_MAP,
        TABLE_ID_AND_FLAGS
            + names
            + count
            + types
            + "%02x".formatted(meta.length() / 2)
            + meta
            + nullable);
  }

  /** The client skips the checksum, so that stays 0. */
  private static byte[] event(int type, String hex) {
    byte[] body = HexFormat.of().parseHex(hex);
    ByteBuffer event = ByteBuffer.allocate(19 + body.length + 4).order(ByteOrder.LITTLE_ENDIAN);
    return event.put(4, (byte) type).putInt(9, event.capacity()).put(19, body).array();
  }
}
