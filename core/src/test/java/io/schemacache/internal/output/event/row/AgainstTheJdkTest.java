package io.schemacache.internal.output.event.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.output.UtcTimestampParser;
import io.schemacache.internal.row.RowBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.flink.cdc.common.data.binary.BinaryRecordData;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Fuzzes the code that replaces the JDK's, with the JDK as the oracle. */
class AgainstTheJdkTest {
  private static final Pattern CANONICAL =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT([01]\\d|2[0-3]):\\d\\d:[0-5]\\d(\\.\\d{1,9})?Z");
  private static final long FIRST_SECOND = -62_167_219_200L;
  private static final long LAST_SECOND = 253_402_300_799L;

  private final UtcTimestampParser parser = new UtcTimestampParser();
  private final RowBuffer reused = new RowBuffer();

  @Example
  void everyDayOfEveryYearIsParsed() {
    for (long second = FIRST_SECOND; second <= LAST_SECOND; second += 86_400) {
      String text = LocalDate.ofEpochDay(second / 86_400) + "T00:00:00Z";
      if (!parser.parse(text) || parser.epochSecond() != second) {
        throw new AssertionError(text);
      }
    }
  }

  @Property(seed = "1")
  void aTimestampIsAcceptedExactlyWhenCanonicalAndThenReadAsTheJdkDoes(
      @ForAll @LongRange(min = FIRST_SECOND, max = LAST_SECOND) long second,
      @ForAll @IntRange(max = 999_999_999) int nanos,
      @ForAll Random random) {
    StringBuilder mutant =
        new StringBuilder(
            ZonedTimestamp.FORMATTER.format(
                Instant.ofEpochSecond(second, nanos).atOffset(ZoneOffset.UTC)));
    String alphabet = "00112233456789-:.TZ+ z/\u0660\u0130";
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(mutant.length());
      char c = alphabet.charAt(random.nextInt(alphabet.length()));
      switch (random.nextInt(8)) {
        case 0 -> mutant.deleteCharAt(at);
        case 1 -> mutant.insert(at, c);
        default -> mutant.setCharAt(at, c);
      }
    }
    String text = mutant.toString();
    boolean canonical =
        CANONICAL.matcher(text).matches()
            && catchThrowable(() -> assertThat(Instant.parse(text)).isNotNull()) == null;
    assertThat(parser.parse(text)).as(text).isEqualTo(canonical);
    if (canonical) {
      assertThat(Instant.ofEpochSecond(parser.epochSecond(), parser.nanoOfSecond()))
          .isEqualTo(Instant.parse(text))
          .isEqualTo(ZonedTimestamp.FORMATTER.parse(text, Instant::from));
    }
  }

  @Property(seed = "2")
  void textIsEncodedAsTheJdkDoes(@ForAll Random random) {
    int[] starts = {0, 0x7e, 0xfe, 0x7fe, 0x4e16, 0xd7fe, 0xd83d, 0xdbfe, 0xdffe, 0xfffc};
    int rarity = 1 + random.nextInt(100);
    StringBuilder chars = new StringBuilder();
    for (int i =
            random.nextInt(random.nextInt(100) == 0 ? 10_000 : random.nextBoolean() ? 12 : 300);
        i > 0;
        i--) {
      chars.append(
          (char)
              (random.nextInt(rarity) < 3
                  ? starts[random.nextInt(starts.length)] + random.nextInt(4)
                  : random.nextInt(0x80)));
    }
    String text = chars.toString();
    reused.start(1);
    reused.setSlot(0, reused.appendString(text));
    assertThat(reused.finishRecord(1).getBinary(0)).isEqualTo(text.getBytes(UTF_8));
  }

  @Property(seed = "3")
  void aWideDecimalHasTheBytesOfItsBigInteger(
      @ForAll long bits, @ForAll @IntRange(max = 63) int shift) {
    reused.start(1);
    reused.setSlot(0, reused.appendWideDecimal(bits >> shift));
    assertThat(reused.finishRecord(1).getBinary(0))
        .isEqualTo(BigInteger.valueOf(bits >> shift).toByteArray());
  }

  @Property(seed = "4")
  void aDecimalIsRoundedAndBoundedAsTheJdkDoes(
      @ForAll Random random, @ForAll @IntRange(min = 1, max = 38) int precision) throws Exception {
    int scale = random.nextInt(precision + 1);
    BigInteger digits = new BigInteger(random.nextInt(precision * 4), random);
    BigDecimal value =
        new BigDecimal(
            random.nextBoolean() ? digits : digits.negate(), scale + random.nextInt(5) - 2);
    Schema schema = SchemaBuilder.struct().field("d", Decimal.schema(scale)).build();
    RowPlan plan =
        new RowPlanner(new StockRows().converters(false), Set.of(RowKind.values()))
            .plan(schema, DataTypes.ROW(DataTypes.FIELD("d", DataTypes.DECIMAL(precision, scale))));

    BinaryRecordData row =
        (BinaryRecordData)
            new RowEncoder(null, Set.of())
                .encode(plan, new Struct(schema).put("d", value), plan, null, true)
                .first;

    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    assertThat(row.isNullAt(0) ? null : row.getDecimal(0, precision, scale).toBigDecimal())
        .isEqualTo(rounded.precision() > precision ? null : rounded);
  }
}
