package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.postgres.pgoutput.PgoutputReplay.Message;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Readers;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plans on messages that a real server wrote, with stock's decoder and emitter as oracle. */
class RecordedPgoutputTest {
  private static final long ROWS = 5 * 8 + 1 + 5 * 3 + 1 + 2;

  private final List<Message> recorded = PgoutputDifferential.recorded();

  RecordedPgoutputTest() throws IOException {}

  static List<Map<String, String>> options() {
    return PgoutputDifferential.OPTIONS;
  }

  @ParameterizedTest
  @MethodSource("options")
  void everyRowIsReadAndBuiltAsInStock(Map<String, String> options) throws Exception {
    PgoutputDifferential both =
        new PgoutputDifferential(options, RecordedCatalog::new, 0, true)
            .check(recorded)
            .check(recorded);
    assertThat(both.planned.mismatches()).isEqualTo(0);
    assertThat(both.planned.metric("decodedRowCount") + both.planned.metric("handedOverRowCount"))
        .isEqualTo(2 * ROWS);
    assertThat(both.planned.metric("decodedRowCount")).isGreaterThan(ROWS);
    assertThat(both.planned.metric("builtImageCount")).isGreaterThan(ROWS);
  }

  /** A fault of the replay itself would fail both alike, and so pass every comparison. */
  @Test
  void stockFailsOnNoRecordedMessage() throws Exception {
    PgoutputDifferential both = new PgoutputDifferential(Map.of(), RecordedCatalog::new, 0, true);
    assertThat(recorded).noneMatch(both::check);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0", "1, 40, 130", "10, 4, 20"})
  void onceEachColumnIsConfirmedOnlySamplesAreCompared(long verifyEvery, long least, long most)
      throws Exception {
    List<Message> before =
        recorded.stream()
            .takeWhile(message -> !new String(message.bytes(), UTF_8).contains("keyed"))
            .toList();
    PgoutputDifferential both =
        new PgoutputDifferential(Map.of(), RecordedCatalog::new, verifyEvery, false).check(before);
    long first = both.planned.metric("comparisonCount");
    both.check(before.stream().filter(Message::isRow).toList());
    assertThat(first).isPositive();
    assertThat(both.planned.metric("comparisonCount") - first).isBetween(least, most);
  }

  @Test
  void anUnchangedValueIsOneObjectAndNothingOfARowIsKept() throws Exception {
    PgoutputReplay planned = new PgoutputReplay(Map.of(), RecordedCatalog::new).plan(0, false);
    List<Message> update = List.of(relation(), row('U', "1", "a text", "1", "a text"));
    planned.play(update);
    Struct envelope = (Struct) planned.play(update.subList(1, 2)).get(0).value();
    assertThat(envelope.getStruct("after").get("c"))
        .isEqualTo("a text")
        .isSameAs(envelope.getStruct("before").get("c"));
    WeakReference<Object> text =
        new WeakReference<>(
            ((Struct) planned.play(List.of(row('I', "2", "another"))).get(0).value())
                .getStruct("after")
                .get("c"));
    Await.collection(text);
    assertThat(planned.metric("decodedRowCount")).isEqualTo(3);
  }

  /**
   * Stock's decoder looks each type up for every row, so a registry that changes its mind makes the
   * two differ.
   */
  @Test
  void aDifferenceEndsThePlansWithOneError() throws Exception {
    List<TypeRegistry> registries = new ArrayList<>();
    PgoutputDifferential both =
        new PgoutputDifferential(
                Map.of(),
                config -> {
                  RecordedCatalog catalog = new RecordedCatalog(config);
                  registries.add(catalog.getTypeRegistry());
                  return catalog;
                },
                0,
                true)
            .check(List.of(relation(), row('I', "1", null)));
    for (TypeRegistry registry : registries) {
      @SuppressWarnings("unchecked")
      Map<String, PostgresType> byName = Fields.read(registry, "nameToType", Map.class);
      byName.put("text", byName.get("int4"));
    }
    assertThat(Logs.of(() -> both.check(List.of(row('I', "2", "007"), row('I', "3", "008")))))
        .singleElement()
        .asString()
        .contains("ERROR", "decoding table public.t, column c")
        .doesNotContain("007");
    assertThat(both.planned.mismatches()).isEqualTo(1);
    assertThat(
            Stream.of("enabled", "decodedRowCount", "handedOverRowCount").map(both.planned::metric))
        .containsExactly(0L, 1L, 2L);
  }

  @ParameterizedTest
  @CsvSource({"true, plans are off, 0", "false, failed on an event, 1"})
  void aFailureOfOursIsLoggedOnceAndStockReadsTheRows(boolean link, String line, long enabled)
      throws Exception {
    PgoutputDifferential both =
        new PgoutputDifferential(Map.of(), RecordedCatalog::new, 0, true)
            .check(List.of(relation()));
    Object plans =
        Fields.read(Fields.read(both.planned, "decoder", Object.class), "plans", Object.class);
    Fields.write(
        plans,
        "byRelation",
        Readers.proxy(
            Map.class,
            (self, method, args) -> {
              throw link ? new NoSuchMethodError("gone") : new IllegalStateException("secret");
            }));
    assertThat(Logs.all(() -> both.check(List.of(row('I', "1", "a"), row('I', "2", "b")))))
        .containsOnlyOnce(line)
        .doesNotContain("secret");
    assertThat(Stream.of("enabled", "handedOverRowCount").map(both.planned::metric))
        .containsExactly(enabled, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"say \"hi\"", "it''s", "a.b", "b``c"})
  void aNameThatStockParsesIntoAnotherActsAsInStock(String name) throws Exception {
    PgoutputDifferential both = new PgoutputDifferential(Map.of(), RecordedCatalog::new, 0, true);
    assertThat(
            both.check(List.of(relation(name, 25), row('I', "1", "a"), row('I', "2", "b")))
                .planned
                .mismatches())
        .isEqualTo(0);
  }

  /** Texts at the edges of each direct way, and just beyond what a server writes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "16   | t,f,T,true,",
        "23   | -0,+1,007,2147483648,-2147483648,-,1.0,",
        "20   | 999999999999999999,9223372036854775808,-9223372036854775808",
        "701  | -0,.5,5.,.,1e3,1d,1.2.3,-,0.1000000000000000055511151231257827",
        "1700 | -0.00,.5,5.,.,1e3,999999999999999999,-99999999999999999,9999999999999999999",
        "1082 | 2023-02-29,2024-02-29,2024-04-31,2024-13-01,2024-00-10,2024-01-00,2024/01/01,1582-10-10,2100-02-29",
        "1114 | 2024-01-01 24:00:00,2024-01-01 23:59:60,2024-01-01T00:00:00,2024-01-01 00:00:00.,2024-01-01 00:00:00.1234567,2024-01-01 00:00,2024-01-01 00:00:00.-1",
        "1184 | 2024-01-01 00:00:00+00,2024-01-01 00:00:00-00,2024-01-01 00:00:00-00:30,2024-01-01 00:00:00+15:59,2024-01-01 00:00:00+19,2024-01-01 00:00:00+05:60,2024-01-01 00:00:00+00:19:32,2024-01-01 00:00:00,9999-12-31 23:59:59-01,1583-01-01 00:00:00+01"
      })
  void anOddTextActsAsInStock(int type, String texts) throws Exception {
    PgoutputDifferential both =
        new PgoutputDifferential(
                Map.of("decimal.handling.mode", "string"), RecordedCatalog::new, 1, true)
            .check(List.of(relation("t", type)));
    Stream.of(texts.split(",", -1)).forEach(text -> both.check(row('I', "1", text)));
    assertThat(both.planned.mismatches()).isEqualTo(0);
    assertThat(both.planned.metric("decodedRowCount")).isPositive();
  }

  private static Message relation() {
    return relation("t", 25);
  }

  /** Describes relation 1, with an integer {@code id} and a column {@code c}. */
  private static Message relation(String name, int type) {
    ByteBuffer bytes =
        ByteBuffer.allocate(100)
            .put((byte) 'R')
            .putInt(1)
            .put(("public\0" + name + "\0f").getBytes(UTF_8))
            .putShort((short) 2);
    return message(
        bytes
            .put("\1id\0".getBytes(UTF_8))
            .putInt(23)
            .putInt(-1)
            .put("\0c\0".getBytes(UTF_8))
            .putInt(type)
            .putInt(-1));
  }

  /** Takes two cells for each tuple. */
  private static Message row(char type, String... cells) {
    ByteBuffer bytes = ByteBuffer.allocate(200).put((byte) type).putInt(1);
    for (int i = 0; i < cells.length; i++) {
      if (i % 2 == 0) {
        bytes.put((byte) (i + 2 == cells.length ? 'N' : 'O')).putShort((short) 2);
      }
      if (cells[i] == null) {
        bytes.put((byte) 'n');
      } else {
        bytes.put((byte) 't').putInt(cells[i].length()).put(cells[i].getBytes(UTF_8));
      }
    }
    return message(bytes);
  }

  private static Message message(ByteBuffer written) {
    byte[] bytes = new byte[written.position()];
    written.get(0, bytes);
    return new Message(2, bytes);
  }
}
