package io.schemacache.postgres.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.postgres.pgoutput.PgoutputReplay.Message;
import io.schemacache.testkit.CountingConverter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.kafka.connect.data.Struct;

/** Gives stock and the plans the same messages, and compares records, offsets and failures. */
final class PgoutputDifferential implements AutoCloseable {
  /** Every option that changes a converter, a column or the handling of a row. */
  static final List<Map<String, String>> OPTIONS =
      List.of(
          Map.of(),
          Map.of(
              "time.precision.mode",
              "connect",
              "decimal.handling.mode",
              "double",
              "binary.handling.mode",
              "hex",
              "hstore.handling.mode",
              "map",
              "provide.transaction.metadata",
              "true"),
          Map.of(
              "time.precision.mode",
              "adaptive_time_microseconds",
              "decimal.handling.mode",
              "string",
              "interval.handling.mode",
              "string",
              "include.unknown.datatypes",
              "true",
              "unavailable.value.placeholder",
              "gone",
              "tombstones.on.delete",
              "false",
              "event.processing.failure.handling.mode",
              "skip"),
          Map.of(
              "column.exclude.list",
              ".*\\.c(2|.1)",
              "column.mask.with.3.chars",
              ".*\\.c.?3",
              "column.truncate.to.2.chars",
              ".*\\.c.?4",
              "message.key.columns",
              ".*:id,c1",
              "skipped.operations",
              "d",
              "source.struct.version",
              "v1"),
          Map.of("converters", "counting", "counting.type", CountingConverter.class.getName()));

  final PgoutputReplay stock;
  final PgoutputReplay planned;

  /** How many more bytes than stock the plans allocated for the last message. */
  long allocatedMore;

  PgoutputDifferential(
      Map<String, String> options,
      Function<PostgresConnectorConfig, PostgresConnection> catalog,
      long verifyEvery,
      boolean structsStayPrivate)
      throws Exception {
    stock = new PgoutputReplay(options, catalog);
    planned = new PgoutputReplay(options, catalog).plan(verifyEvery, structsStayPrivate);
  }

  /** One line for each message: its position and its bytes. */
  static List<Message> recorded() throws IOException {
    try (InputStream in =
        PgoutputDifferential.class.getResourceAsStream("/pgoutput/recorded.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.split(" ", -1))
          .map(words -> new Message(Long.parseLong(words[0]), Base64.getDecoder().decode(words[1])))
          .toList();
    }
  }

  PgoutputDifferential check(List<Message> messages) {
    messages.forEach(this::check);
    return this;
  }

  /** Returns whether both failed. */
  boolean check(Message message) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long start = threads.getCurrentThreadAllocatedBytes();
    Object expected = outcome(stock, message);
    long between = threads.getCurrentThreadAllocatedBytes();
    Object actual = outcome(planned, message);
    allocatedMore = threads.getCurrentThreadAllocatedBytes() - between - (between - start);
    if (!actual.equals(expected) || !planned.offset().equals(stock.offset())) {
      throw new AssertionError(
          "For "
              + new String(message.bytes(), UTF_8)
              + "\nexpected "
              + expected
              + "\n but was "
              + actual);
    }
    return expected instanceof String;
  }

  @Override
  public void close() {
    stock.close();
    planned.close();
  }

  private static Object outcome(PgoutputReplay replay, Message message) {
    try {
      return replay.play(List.of(message)).stream()
          .map(
              record ->
                  Arrays.asList(
                      record.topic(),
                      record.sourcePartition(),
                      record.sourceOffset(),
                      record.valueSchema() == null ? null : record.valueSchema().name(),
                      plain(record.key()),
                      plain(record.value()),
                      StreamSupport.stream(record.headers().spliterator(), false)
                          .map(header -> Arrays.asList(header.key(), plain(header.value())))
                          .toList()))
          .toList();
    } catch (Exception | OutOfMemoryError e) {
      return e + " / " + e.getCause();
    }
  }

  /**
   * Returns a value that is equal only for equal contents and classes, whatever class its structs
   * have.
   */
  private static Object plain(Object value) {
    if (value instanceof Struct struct) {
      if (struct instanceof PrevalidatedStruct) {
        Struct copy = new Struct(struct.schema());
        System.arraycopy(
            StructValues.of(struct), 0, StructValues.of(copy), 0, struct.schema().fields().size());
        copy.validate();
      }
      return plain(Arrays.asList(StructValues.of(struct)));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(PgoutputDifferential::plain).toList();
    }
    return value instanceof byte[] bytes ? "bytes " + HexFormat.of().formatHex(bytes) : value;
  }
}
