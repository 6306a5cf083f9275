package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.io.BufferedSocketInputStream;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.time.ZonedTimestamp;
import io.schemacache.mysql.CachingTypeInference;
import io.schemacache.mysql.binlog.BinlogReplay;
import io.schemacache.mysql.binlog.MadeUpEvents;
import io.schemacache.testkit.TestTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A part of the library other than the decorator, beside the stock code that it stands for. */
public enum Stage {
  DECODE_UPDATES("Decoder: UPDATEs, 100 per statement", Log.UPDATES),
  DECODE_TRANSACTIONS("Decoder: one UPDATE per transaction", Log.TRANSACTIONS),
  DECODE_REWRITES("Decoder: UPDATEs of every column", Log.REWRITES),
  DECODE_INSERTS("Decoder: INSERTs", Log.INSERTS),
  DECODE_SHAPES("Decoder: 8,000 uncaptured tables in turn, each of another shape", null),
  DECODE_MORE_SHAPES("Decoder: the same with 50,000", null),
  GENERATE_UPDATES("Generator: UPDATEs", Log.UPDATES),
  GENERATE_REWRITES("Generator: UPDATEs of every column", Log.REWRITES),
  GENERATE_INSERTS("Generator: INSERTs", Log.INSERTS),
  PGOUTPUT_UPDATES("Postgres's reader: UPDATEs, 100 per statement", Log.UPDATES),
  PGOUTPUT_TRANSACTIONS("Postgres's reader: one UPDATE per transaction", Log.TRANSACTIONS),
  PGOUTPUT_REWRITES("Postgres's reader: UPDATEs of every column", Log.REWRITES),
  PGOUTPUT_INSERTS("Postgres's reader: INSERTs", Log.INSERTS),
  INFER_ONE("`CachingTypeInference`: one table", null),
  INFER_TIMESTAMPS("`CachingTypeInference`: 40 TIMESTAMP(3) columns, NULL half the time", null),
  INFER_UNNAMED("`CachingTypeInference`: four unnamed schemas in turn", null);

  /** The rows of one pass. */
  static final int ROWS = 500;

  /** The binlogs that a server writes, in this order. */
  enum Log {
    SCHEMA,
    UPDATES,
    TRANSACTIONS,
    REWRITES,
    INSERTS;

    String sql() {
      SqlTable hot = SqlTable.mixed("bench.hot");
      return switch (this) {
        case SCHEMA -> "CREATE DATABASE bench; " + hot.createWith(100);
        case UPDATES -> times(ROWS / 100, i -> hot.touch());
        case TRANSACTIONS -> times(ROWS, i -> hot.touch() + " WHERE id = " + (i % 100 + 1));
        case REWRITES -> times(ROWS / 100, i -> hot.rewrite(i + 1));
        case INSERTS -> times(ROWS / 100, i -> hot.copy(hot, 100 * (i + 1L)) + " WHERE id <= 100");
      };
    }

    private static String times(int count, IntFunction<String> statement) {
      return IntStream.range(0, count).mapToObj(statement).collect(Collectors.joining("; "));
    }
  }

  final String title;
  private final @Nullable Log log;

  Stage(String title, @Nullable Log log) {
    this.title = title;
    this.log = log;
  }

  /**
   * Returns what makes one pass over {@link #ROWS} rows, having checked that it is what it claims.
   */
  Callable<List<?>> pass(boolean cached, Path binlogs) throws Exception {
    if (name().startsWith("INFER")) {
      return inference(cached);
    }
    if (name().startsWith("PGOUTPUT")) {
      return PgoutputPass.of(requireNonNull(log), cached);
    }
    BinlogReplay replay = new BinlogReplay(Map.of());
    if (cached) {
      replay.plan(0, true);
    }
    if (log == null) {
      return shapes(replay, this == DECODE_SHAPES ? 8_000 : 50_000);
    }
    decode(replay, Files.readAllBytes(binlogs.resolve(Log.SCHEMA.name()))).forEach(replay::handle);
    byte[] file = Files.readAllBytes(binlogs.resolve(log.name()));
    List<Event> events = decode(replay, file);
    Callable<List<?>> generate = () -> events.stream().map(replay::handle).toList();
    generate.call();
    if (cached
        && (replay.metric("handedOverRowCount") + replay.metric("handedOverImageCount") > 0
            || replay.metric("builtImageCount") < ROWS)) {
      throw new IllegalStateException("The plans did not serve every row of " + log);
    }
    return name().startsWith("DECODE") ? () -> decode(replay, file) : generate;
  }

  private static List<Event> decode(BinlogReplay replay, byte[] file) throws IOException {
    // The client's own buffer, which takes no lock for each byte.
    ByteArrayInputStream in =
        new ByteArrayInputStream(
            new BufferedSocketInputStream(
                new java.io.ByteArrayInputStream(file, 4, file.length), 8192));
    List<Event> events = new ArrayList<>();
    while (in.peek() != -1) {
      events.add(replay.decode(in));
    }
    return events;
  }

  /** Each pass has one row of each of the next tables. */
  private static Callable<List<?>> shapes(BinlogReplay replay, int tables) {
    List<byte[]> files = new ArrayList<>();
    for (int first = 0; first < tables; first += ROWS) {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      file.writeBytes(new byte[4]);
      IntStream.range(first, first + ROWS)
          .forEach(table -> MadeUpEvents.rowOfIntegers(table, 50).forEach(file::writeBytes));
      files.add(file.toByteArray());
    }
    AtomicInteger next = new AtomicInteger();
    return () -> {
      List<Event> events = decode(replay, files.get(next.getAndIncrement() % files.size()));
      events.forEach(replay::handle);
      return events;
    };
  }

  private static List<Struct> timestamps(Random random) {
    TestTable table =
        TestTable.of(
            "t",
            Collections.nCopies(40, ZonedTimestamp.builder().optional().build())
                .toArray(Schema[]::new));
    return Stream.generate(
            () ->
                table.row(
                    random
                        .ints(40)
                        .mapToObj(n -> n < 0 ? null : "2024-02-29T12:34:56.789Z")
                        .toArray()))
        .limit(ROWS)
        .toList();
  }

  private Callable<List<?>> inference(boolean cached) {
    Random random = new Random(1);
    List<SyntheticTable> tables =
        this == INFER_ONE
            ? List.of(new SyntheticTable("t", ColumnType.mixed(50)))
            : IntStream.range(47, 51)
                .mapToObj(width -> SyntheticTable.unnamed(ColumnType.mixed(width)))
                .toList();
    List<Struct> rows =
        this == INFER_TIMESTAMPS
            ? timestamps(random)
            : IntStream.range(0, ROWS)
                .mapToObj(i -> tables.get(i % tables.size()).row(random))
                .toList();
    SchemaDataTypeInference stock = new DebeziumSchemaDataTypeInference();
    SchemaDataTypeInference inference = cached ? CachingTypeInference.wrap(stock) : stock;
    return () -> rows.stream().map(row -> inference.infer(row, row.schema())).toList();
  }
}
