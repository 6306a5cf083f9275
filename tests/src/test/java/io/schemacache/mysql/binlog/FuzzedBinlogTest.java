package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.EventType;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Cut and altered events give stock's result or stock's failure. */
class FuzzedBinlogTest {
  private static final int HEADER = 19;
  private static final int CHECKSUM = 4;

  /** What a plan or a table map may take beyond the rows, and the JVM for linking a rare path. */
  private static final long SLACK_BYTES = 400_000;

  private final BinlogDifferential both = new BinlogDifferential(Map.of(), 0, true);
  private final List<byte[]> binlog = BinlogDifferential.recorded();
  private final Random random = new Random(1);
  private final Map<String, Integer> outcomes = new TreeMap<>();

  FuzzedBinlogTest() throws Exception {}

  @Test
  void eventsThatAreCutOrWhoseConnectionFails() throws Exception {
    fuzz(12, event -> true, this::cut);
    assertThat(outcomes).containsKeys("EOFException", "SocketException", "read");
  }

  /** The cells of one table have no length that could make stock ask for much memory. */
  @Test
  void alteredCells() throws Exception {
    List<byte[]> narrow =
        binlog.stream()
            .takeWhile(event -> !new String(event, StandardCharsets.ISO_8859_1).contains("blobs"))
            .toList();
    fuzz(
        60,
        event ->
            narrow.contains(event) && EventType.isRowMutation(BinlogDifferential.typeOf(event)),
        event -> check(altered(event, HEADER + 25)));
    assertThat(outcomes).containsKeys("EOFException", "DateTimeException", "read");
  }

  /** Stock does allocate on the word of a length, and loops on an event with no columns. */
  @Test
  @Tag("child-jvm")
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anyAlterationUnderASmallHeap() throws Exception {
    List<String> options =
        List.of(
            "-Xmx48m",
            // A loop that allocates then ends soon, and not after minutes of collecting.
            "-XX:+UseParallelGC",
            "-XX:GCTimeLimit=20",
            "-XX:GCHeapFreeLimit=30",
            "-XX:-OmitStackTraceInFastThrow",
            "-Dorg.slf4j.simpleLogger.log.io.debezium=off",
            "-Dbinlog.fuzz=" + Integer.getInteger("binlog.fuzz", 15));
    assertThat(
            Programs.run(
                Programs.java(
                    options, Programs.ownClassPath(), FuzzedBinlogTest.class.getName(), List.of())))
        .contains("endless=", "out of memory=", "read=", "MissingTableMapEventException=");
  }

  public static void main(String[] args) throws Exception {
    FuzzedBinlogTest test = new FuzzedBinlogTest();
    test.fuzz(
        Integer.getInteger("binlog.fuzz"),
        event -> true,
        event -> test.check(test.altered(event, test.random.nextInt(20) == 0 ? 9 : HEADER)));
    System.out.println(test.outcomes);
  }

  /**
   * Plays the binlog, with faulty copies before each chosen event. An altered table map's rows
   * follow it.
   */
  private void fuzz(int copies, Predicate<byte[]> chosen, Consumer<byte[]> fault) throws Exception {
    List<String> log =
        Logs.of(
            () -> {
              both.check(binlog);
              for (int i = 0; i < binlog.size(); i++) {
                byte[] event = binlog.get(i);
                EventType type = BinlogDifferential.typeOf(event);
                boolean ours =
                    EventType.isRowMutation(type)
                        || type == EventType.TABLE_MAP
                        || type == EventType.GTID;
                for (int copy = 0; ours && chosen.test(event) && copy < copies; copy++) {
                  fault.accept(event);
                  if (type == EventType.TABLE_MAP) {
                    check(binlog.get(i + 1));
                    check(
                        binlog.get(i + 1)); // The first is a new plan's, so stock's result is used.
                  }
                }
                check(event);
              }
            });
    assertThat(log).as("failures of our own, and differences").isEmpty();
    assertThat(both.planned.mismatches()).isEqualTo(0);
  }

  private byte[] altered(byte[] event, int from) {
    byte[] copy = event.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int span = Math.min(copy.length - from, random.nextBoolean() ? 40 : copy.length);
      int at = from + random.nextInt(span);
      copy[at] =
          (byte)
              new int[] {
                    0,
                    -1,
                    0x80,
                    copy[at] ^ (1 << random.nextInt(8)),
                    random.nextInt(),
                    random.nextInt(20)
                  }
                  [random.nextInt(6)];
    }
    return copy;
  }

  private void cut(byte[] event) {
    byte[] part =
        Arrays.copyOf(
            event,
            HEADER
                + random.nextInt(
                    Math.min(event.length - HEADER, random.nextBoolean() ? 40 : event.length)));
    switch (random.nextInt(3)) {
      case 0 -> check(part);
      case 1 -> {
        // A well-formed event whose body is too short.
        byte[] whole = Arrays.copyOf(part, part.length + CHECKSUM);
        ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).putInt(9, whole.length);
        check(whole);
      }
      default ->
          check(
              part.length,
              () -> new SequenceInputStream(new ByteArrayInputStream(part), failingOnce()));
    }
  }

  private static InputStream failingOnce() {
    AtomicBoolean failed = new AtomicBoolean();
    return new InputStream() {
      @Override
      public int read() throws IOException {
        if (failed.getAndSet(true)) {
          return -1;
        }
        throw new SocketException("Connection reset");
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        return read();
      }
    };
  }

  /** Whether stock would read empty rows from the event until the heap is full. */
  private boolean isEndless(byte[] event) {
    int[] rows = {0};
    try {
      both.stock.decode(
          new com.github.shyiko.mysql.binlog.io.ByteArrayInputStream(event) {
            @Override
            public int available() throws IOException {
              return ++rows[0] > event.length ? 0 : super.available();
            }
          });
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      return false;
    }
    return rows[0] > event.length;
  }

  private void check(byte[] event) {
    // Filling the heap takes seconds, so only the first such event is played.
    if (EventType.isRowMutation(BinlogDifferential.typeOf(event))
        && isEndless(event)
        && outcomes.merge("endless", 1, Integer::sum) > 1) {
      return;
    }

    check(event.length, () -> new ByteArrayInputStream(event));
  }

  private void check(int length, Supplier<InputStream> event) {

    BinlogDifferential.Result result = both.check(event);
    assertThat(result.allocated())
        .as("allocated beyond stock")
        .isLessThan(SLACK_BYTES + 64L * length);
    String failure =
        Pattern.compile("\\b[A-Z]\\w*Exception|^out of memory")
            .matcher(result.failure())
            .results()
            .map(MatchResult::group)
            .reduce("", (outer, cause) -> cause);
    outcomes.merge(failure.isEmpty() ? "read" : failure, 1, Integer::sum);
  }
}
