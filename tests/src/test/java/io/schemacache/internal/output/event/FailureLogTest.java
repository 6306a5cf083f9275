package io.schemacache.internal.output.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.RecordedMetrics;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the caller and the log see when something goes wrong. */
class FailureLogTest {
  private final TestTable table = TestTable.of("t", Schema.STRING_SCHEMA);

  @Test
  void aVirtualMachineErrorReachesTheCallerAtOnce() throws Exception {
    Error error = new StackOverflowError();
    CachingDeserializer cached = failingOnce(error);
    assertThatThrownBy(() -> cached.deserialize(table.insert("a"))).isSameAs(error);
    assertThat(cached.deserialize(table.insert("b")))
        .isEqualTo(new StandInDeserializer().deserialize(table.insert("b")));
    assertThat(cached.stats().handOverCount()).isZero();
  }

  @Test
  void anyOtherFailureIsLoggedWithFramesAndNoText() throws Exception {
    CachingDeserializer cached =
        failingOnce(new IllegalStateException("secret", new ArithmeticException("secret")));
    assertThat(Logs.all(() -> assertThat(cached.deserialize(table.insert("a"))).hasSize(1)))
        .contains(
            "WARN",
            "db.t",
            "IllegalStateException",
            "ArithmeticException",
            "at io.schemacache.internal.output.event.FailureLogTest")
        .doesNotContain("secret");
  }

  @Test
  void anInterruptThatTheFastPathCaughtIsKept() throws Exception {
    failingOnce(new InterruptedException()).deserialize(table.insert("a"));
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void eachTableThatIsHandedOverIsNamedUpToACap() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    List<String> log =
        Logs.of(
            () -> {
              for (int i = 0; i < 300; i++) {
                cached.deserialize(
                    TestTable.of("t" + i / 2, table.schema()).insert(table.row("a")));
              }
            });
    assertThat(log).hasSize(101);
    assertThat(log.get(2)).contains("db.t1 ", "UNSUPPORTED_COLUMN (column c0)", "only counted");
    assertThat(log.get(100)).contains("db.t99 ", "No further tables");
    assertThat(cached.stats().hitCount()).as("a blocked table saves no work").isZero();
  }

  @Test
  void theMetricsNameEachTableThatIsHandedOverWithItsColumnAndRemedy() throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    RecordedMetrics metrics = new RecordedMetrics();
    cached.registerMetrics(metrics);
    cached.deserialize(table.insert("a"));
    assertThat(metrics.text("handedOverTables")).isEmpty();
    cached.deserialize(TestTable.of("nested", table.schema()).insert(table.row("secret")));
    cached.deserialize(
        TestTable.of("zoned", Schema.STRING_SCHEMA, ZonedTimestamp.schema())
            .insert("secret", "2024-02-29T12:34:56+01:00"));
    assertThat(metrics.value("numHandedOverTables")).isEqualTo(2);
    assertThat(metrics.text("handedOverTables"))
        .containsSubsequence(
            "db.nested: UNSUPPORTED_COLUMN (column c0). If it is a numeric",
            " | db.zoned: UNUSUAL_VALUE (column c1). Only rows")
        .doesNotContain("secret", "2024");
  }

  @Test
  @Tag("child-jvm")
  void aSelfCheckThatFailsThroughoutTurnsTheFastPathOffAndSaysWhy(@TempDir Path folder)
      throws Exception {
    // Connect's own Struct, with its private field renamed in the constant pool.
    String name = Struct.class.getName().replace('.', '/') + ".class";
    String original =
        new String(
            Struct.class.getResourceAsStream("/" + name).readAllBytes(),
            StandardCharsets.ISO_8859_1);
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(
        folder.resolve(name),
        original.replace("\0\6values", "\0\6valuez"),
        StandardCharsets.ISO_8859_1);
    List<Path> classPath =
        Stream.concat(Stream.of(folder), Programs.ownClassPath().stream()).toList();

    assertThat(
            Programs.run(
                Programs.java(List.of(), classPath, FailureLogTest.class.getName(), List.of())))
        .contains(
            "fast path is off",
            "NoSuchFieldException: values",
            "same=true, fastPathEnabled=0",
            "off: SELF_CHECK_FAILED")
        .doesNotContain("is on");
  }

  public static void main(String[] args) throws Exception {
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    RecordedMetrics metrics = new RecordedMetrics();
    cached.registerMetrics(metrics);
    SourceRecord record = new FailureLogTest().table.insert("a");
    boolean same = cached.deserialize(record).equals(new StandInDeserializer().deserialize(record));
    System.out.printf(
        "same=%s, fastPathEnabled=%d, %s%n",
        same, metrics.value("fastPathEnabled"), cached.stats());
  }

  @AfterEach
  void restoreStock() {
    Stock.staticConverters().clear();
  }

  private static CachingDeserializer failingOnce(Throwable failure) {
    AtomicBoolean failed = new AtomicBoolean();
    return CachingDeserializer.wrap(
        new StandInDeserializer() {
          @Override
          protected Object convertToString(Object value, Schema schema) {
            if (!failed.getAndSet(true)) {
              throw Failures.rethrow(failure);
            }
            return super.convertToString(value, schema);
          }
        });
  }
}
