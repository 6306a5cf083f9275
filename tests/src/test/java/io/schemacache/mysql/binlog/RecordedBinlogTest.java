package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.config.CommonConnectorConfig.BinaryHandlingMode;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.connector.mysql.MySqlTopicSelector;
import io.debezium.connector.mysql.MySqlValueConverters;
import io.debezium.jdbc.JdbcValueConverters;
import io.debezium.jdbc.TemporalPrecisionMode;
import io.debezium.util.SchemaNameAdjuster;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Logs;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjuster;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plans on a binlog that a real server wrote, with stock's decoder and generator as oracle. */
class RecordedBinlogTest {
  private static final long ROWS = 6 * (14 + 5 + 4);

  private final List<byte[]> binlog = BinlogDifferential.recorded();

  RecordedBinlogTest() throws IOException {}

  static List<Map<String, String>> options() {
    return BinlogDifferential.OPTIONS;
  }

  @ParameterizedTest
  @MethodSource("options")
  void everyRowIsDecodedAndBuiltAsInStock(Map<String, String> options) throws Exception {
    BinlogDifferential both = new BinlogDifferential(options, 0, true);
    String log = Logs.all(() -> both.check(binlog).check(binlog));
    List<String> ours =
        log.lines()
            .filter(line -> line.matches(".*(INFO|WARN|ERROR) io[.]schemacache[.].*"))
            .toList();
    assertThat(ours.isEmpty())
        .as("only a custom converter fails: %s", ours)
        .isEqualTo(!options.containsKey("converters"));
    assertThat(ours)
        .allMatch(line -> line.contains("The converter of column") && !line.contains("secret"));
    assertThat(both.planned.mismatches()).isEqualTo(0);
    assertThat(both.planned.metric("enabled")).isOne();
    assertThat(both.planned.metric("decodedRowCount")).isEqualTo(2 * ROWS);
    assertThat(both.planned.metric("handedOverRowCount")).isZero();
    // Connect's own Time refuses most of MySQL's range, and such a row goes to stock's generator.
    assertThat(both.planned.metric("builtImageCount"))
        .isGreaterThanOrEqualTo(
            options.containsKey("time.precision.mode") ? 100 : 2 * 10 * (14 + 5));
    assertThat(both.planned.metric("handedOverImageCount")).as("the short rows").isPositive();
  }

  @Test
  void unchangedValuesAndTableMapsAreMadeOnce() throws Exception {
    BinlogReplay planned = new BinlogReplay(Map.of()).plan(0, false);
    List<byte[]> updates =
        binlog.stream()
            .filter(event -> EventType.isUpdate(BinlogDifferential.typeOf(event)))
            .toList();
    Set<Object> tableMaps = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Class<?>> classes = new HashSet<>();
    Set<String> distinctMaps = new HashSet<>();
    Map<Boolean, Integer> equalTexts = new HashMap<>();
    for (byte[] bytes : upToTheFirstAlter()) {
      Event event = planned.decode(new ByteArrayInputStream(bytes));
      long comparisons = planned.metric("comparisonCount");
      List<Struct> images = planned.handle(event);
      images.forEach(image -> classes.add(image.getClass()));
      if (event.getData() instanceof TableMapEventData map) {
        tableMaps.add(map);
        distinctMaps.add(map.toString());
      } else if (updates.contains(bytes) && planned.metric("comparisonCount") == comparisons) {
        for (int i = 0; i < images.size(); i += 2) {
          Object[] after = StructValues.of(images.get(i));
          Object[] before = StructValues.of(images.get(i + 1));
          IntStream.range(0, after.length)
              .filter(
                  c ->
                      (after[c] instanceof String || after[c] instanceof BigDecimal)
                          && after[c].equals(before[c]))
              .forEach(c -> equalTexts.merge(after[c] == before[c], 1, Integer::sum));
        }
      }
    }
    assertThat(classes).containsExactly(Struct.class);
    assertThat(tableMaps).hasSameSizeAs(distinctMaps);
    assertThat(equalTexts.get(true)).isGreaterThan(10 * equalTexts.getOrDefault(false, 0));
  }

  @Test
  void nothingOfAnEventsRowsStaysReferenced() throws Exception {
    BinlogReplay planned = new BinlogReplay(Map.of()).plan(0, true);
    for (byte[] bytes : binlog) {
      Event event = planned.decode(new ByteArrayInputStream(bytes));
      // After an odd number of images, the last is still waiting for its pair.
      if (planned.handle(event).size() % 2 == 1
          && event.getData() instanceof WriteRowsEventData write) {
        WeakReference<Object> row =
            new WeakReference<>(write.getRows().get(write.getRows().size() - 1));
        write.getRows().clear();
        Await.collection(row);
        assertThat(planned.metric("builtImageCount")).isPositive();
        return;
      }
    }
    throw new AssertionError("The recording has no such event");
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0", "1, 240, 300", "10, 25, 80"})
  void onceEachColumnIsConfirmedOnlySamplesAreCompared(long verifyEvery, long least, long most)
      throws Exception {
    BinlogDifferential both =
        new BinlogDifferential(Map.of(), verifyEvery, true).check(upToTheFirstAlter());
    long first = both.planned.metric("comparisonCount");
    List<byte[]> rowsOnly =
        upToTheFirstAlter().stream()
            .filter(event -> BinlogDifferential.typeOf(event) != EventType.QUERY)
            .toList();
    both.check(rowsOnly).check(rowsOnly);
    assertThat(first).isGreaterThan(5);
    assertThat(both.planned.metric("comparisonCount") - first).isBetween(least * 3 / 4, most);
  }

  @Test
  void aDecoderThatDiffersEndsThePlans() throws Exception {
    BinlogReplay stock = new BinlogReplay(Map.of());
    BinlogReplay planned = new BinlogReplay(Map.of());
    Stream.of(stock, planned)
        .forEach(
            replay ->
                replay.events.setCompatibilityMode(
                    EventDeserializer.CompatibilityMode.INTEGER_AS_BYTE_ARRAY));
    assertEndsThePlans(
        new BinlogDifferential(stock, planned.plan(0, true)), "decoding table bench.narrow");
    assertThat(planned.metric("handedOverRowCount")).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fa-IR", "th-TH-u-nu-thai", "ar-EG", "tr-TR"})
  void everyLocaleGivesStocksGtidsAndNoFalseAlarm(String tag) throws Exception {
    Locale original = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(tag));
    try {
      BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true).check(binlog);
      assertThat(both.planned.mismatches()).isEqualTo(0);
      assertThat(both.planned.metric("decodedRowCount")).isEqualTo(ROWS);
    } finally {
      Locale.setDefault(original);
    }
  }

  @Test
  void aGtidThatDiffersEndsThePlans() throws Exception {
    GtidEventDataDeserializer other =
        new GtidEventDataDeserializer() {
          @Override
          public GtidEventData deserialize(ByteArrayInputStream in) throws IOException {
            GtidEventData data = super.deserialize(in);
            data.setGtid(data.getGtid().toUpperCase(Locale.ROOT));
            return data;
          }
        };
    Supervisor supervisor = new Supervisor("binlog", new Subtask(CacheOptions.DEFAULTS));
    BinlogDifferential both =
        new BinlogDifferential(new BinlogReplay(Map.of()), new BinlogReplay(Map.of()));
    both.stock.events.setEventDataDeserializer(EventType.GTID, other);
    both.planned.events.setEventDataDeserializer(
        EventType.GTID, new GtidDecoder(other, new EventBody(), supervisor));
    assertThat(Logs.of(() -> both.check(binlog)))
        .singleElement()
        .asString()
        .contains("ERROR", "differ from stock in a GTID event");
    assertThat(supervisor.mayRun()).isFalse();
  }

  @Test
  void aStructThatDiffersEndsThePlans() throws Exception {
    TemporalAdjuster nextDay =
        time -> time.isSupported(ChronoUnit.DAYS) ? time.plus(1, ChronoUnit.DAYS) : time;
    BinlogReplay planned = adjustedBy(nextDay).plan(0, true);
    assertEndsThePlans(
        new BinlogDifferential(adjustedBy(nextDay), planned), "table bench.narrow, column c1");
    assertThat(planned.metric("builtImageCount")).isZero();
    assertThat(planned.metric("handedOverImageCount")).isPositive();
  }

  @Test
  void aReconnectLeavesOneGtidDecoder() throws Exception {
    BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true);
    EventDataDeserializer<?> ours = both.planned.events.getEventDataDeserializer(EventType.GTID);
    both.planned.events.setEventDataDeserializer(
        EventType.GTID,
        new EventDeserializer.EventDataWrapper.Deserializer(new GtidEventDataDeserializer(), ours));
    assertThat(both.check(binlog).planned.events.getEventDataDeserializer(EventType.GTID))
        .isSameAs(ours);
  }

  @Test
  void aClientWithAnotherDecoderIsLeftAsItIs() throws Exception {
    BinlogReplay replay = new BinlogReplay(Map.of());
    replay.events.setEventDataDeserializer(EventType.GTID, new GtidEventDataDeserializer() {});
    assertThatThrownBy(() -> replay.plan(0, true)).hasMessageContaining("GTID is not decoded by");
    assertThat(replay.events.getEventDataDeserializer(EventType.EXT_WRITE_ROWS))
        .isNotInstanceOf(RowsDecoder.class);
  }

  private List<byte[]> upToTheFirstAlter() {
    return binlog.stream()
        .takeWhile(event -> !new String(event, StandardCharsets.ISO_8859_1).contains("ALTER TABLE"))
        .toList();
  }

  private void assertEndsThePlans(BinlogDifferential both, String where) throws Exception {
    assertThat(Logs.of(() -> both.check(binlog)))
        .singleElement()
        .asString()
        .contains("ERROR", "differ from stock in " + where);
    assertThat(both.planned.mismatches()).isEqualTo(1);
    assertThat(both.planned.metric("enabled")).isZero();
  }

  /** Returns stock with a time adjuster that no option gives. */
  static BinlogReplay adjustedBy(TemporalAdjuster adjuster) throws Exception {
    MySqlValueConverters converters =
        new MySqlValueConverters(
            JdbcValueConverters.DecimalMode.PRECISE,
            TemporalPrecisionMode.ADAPTIVE_TIME_MICROSECONDS,
            JdbcValueConverters.BigIntUnsignedMode.PRECISE,
            BinaryHandlingMode.BYTES,
            adjuster,
            MySqlValueConverters::defaultParsingErrorHandler);
    return new BinlogReplay(
        Map.of(),
        config ->
            new MySqlDatabaseSchema(
                config,
                converters,
                MySqlTopicSelector.defaultSelector(config),
                SchemaNameAdjuster.create(),
                false));
  }
}
