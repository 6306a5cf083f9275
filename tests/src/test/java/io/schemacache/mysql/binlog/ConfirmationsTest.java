package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjuster;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is compared with stock, and when that ends. */
class ConfirmationsTest {
  private static final byte[] ONE = {1, 0, 0, 0};
  private static final byte[] INT_AND_DATE = {3, 10};
  private static final byte[] A_DAY = {0x5D, (byte) 0xD0, 0x0F};

  @Test
  void eightThousandShapesTakeNoMoreComparisonsThanOne() throws Exception {
    BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true);
    for (int i = 0; i < 16_000; i++) {
      both.check(MadeUpEvents.rowOfIntegers(i % 8_000, 50));
    }
    assertThat(both.planned.metric("comparisonCount")).isOne();
    assertThat(both.planned.metric("decodedRowCount")).isEqualTo(16_000);
  }

  @Test
  void aDecodersDifferenceIsFoundInAColumnThatBeganAsNull() throws Exception {
    BinlogDifferential both =
        new BinlogDifferential(new BinlogReplay(Map.of()), new BinlogReplay(Map.of()));
    Stream.of(both.stock, both.planned)
        .forEach(
            replay ->
                replay.events.setCompatibilityMode(
                    EventDeserializer.CompatibilityMode.INTEGER_AS_BYTE_ARRAY));
    both.planned.plan(0, true);
    both.check(
        List.of(MadeUpEvents.tableMap(1, INT_AND_DATE), MadeUpEvents.insert(1, null, A_DAY)));
    assertThat(both.planned.mismatches()).isEqualTo(0);
    both.check(List.of(MadeUpEvents.insert(1, ONE, A_DAY)));
    assertThat(both.planned.mismatches()).isEqualTo(1);
  }

  @Test
  void neitherAZeroDateNorAnEventInDoubtConfirmsAColumn() throws Exception {
    BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true);
    both.check(
        List.of(
            MadeUpEvents.tableMap(1, INT_AND_DATE),
            MadeUpEvents.insert(1, null, new byte[3]),
            MadeUpEvents.insert(1, null, A_DAY)));
    assertThat(both.planned.metric("comparisonCount")).isEqualTo(2);
    both.check(
        List.of(
            MadeUpEvents.insert(1, ONE, new byte[1]),
            MadeUpEvents.insert(1, ONE, A_DAY),
            MadeUpEvents.insert(1, ONE, A_DAY)));
    assertThat(both.planned.metric("comparisonCount")).isEqualTo(3);
  }

  @Test
  void aConvertersDifferenceIsFoundInAColumnThatBeganAsNull() throws Exception {
    TemporalAdjuster nextDay = time -> time instanceof LocalDate date ? date.plusDays(1) : time;
    BinlogDifferential both =
        withTable(RecordedBinlogTest.adjustedBy(nextDay), RecordedBinlogTest.adjustedBy(nextDay));
    both.check(Collections.nCopies(3, MadeUpEvents.insert(1, ONE, null)));
    assertThat(both.planned.mismatches()).isEqualTo(0);
    both.check(List.of(MadeUpEvents.insert(1, ONE, A_DAY)));
    assertThat(both.planned.mismatches()).isEqualTo(1);
  }

  @Test
  void aColumnThatStaysNullKeepsNoTableSlow() throws Exception {
    BinlogDifferential both = withTable(new BinlogReplay(Map.of()), new BinlogReplay(Map.of()));
    both.check(Collections.nCopies(100, MadeUpEvents.insert(1, ONE, null)));
    assertThat(both.planned.metric("comparisonCount")).as("one event and one image").isEqualTo(2);
    assertThat(both.planned.metric("builtImageCount")).isEqualTo(100);
  }

  private static BinlogDifferential withTable(BinlogReplay stock, BinlogReplay planned)
      throws Exception {
    Stream.of(stock, planned)
        .forEach(replay -> replay.handle(MadeUpEvents.ddl("CREATE TABLE t1 (n INT, d DATE)")));
    return new BinlogDifferential(stock, planned.plan(0, true))
        .check(List.of(MadeUpEvents.tableMap(1, INT_AND_DATE)));
  }
}
