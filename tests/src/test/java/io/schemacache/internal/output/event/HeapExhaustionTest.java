package io.schemacache.internal.output.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lets the heap run out at every allocation of a record in turn, in a JVM of its own. */
@Tag("child-jvm")
class HeapExhaustionTest {
  /** No larger than the smallest object that a row allocates after a larger one. */
  private static final int STEP_BYTES = 40;

  private static Object[] ballast;

  @Test
  void theErrorReachesTheCallerAndLaterRowsAreRight() throws Exception {
    String printed =
        Programs.run(
            Programs.java(
                List.of("-Xmx16m", "-XX:+UseSerialGC", "-XX:-UseTLAB", "-XX:MarkSweepDeadRatio=0"),
                Programs.ownClassPath(),
                HeapExhaustionTest.class.getName(),
                List.of()));
    assertThat(printed)
        .containsPattern("errors=[1-9]\\d\\d+, ids=\\[7, 42\\], same=true, handedOver=0");
  }

  public static void main(String[] args) throws Exception {
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA, Schema.BYTES_SCHEMA);
    List<SourceRecord> records =
        List.of(table.insert(7, new byte[5_000]), table.insert(42, new byte[9]));
    CachingDeserializer cached = CachingDeserializer.wrap(new StandInDeserializer());
    for (int i = 0; i < 1_000; i++) {
      cached.deserialize(records.get(1)); // Links all that a row needs.
    }

    fillHeap();
    int errors = 0;
    while (ballast != null) {
      try {
        cached.deserialize(records.get(0));
        ballast = null;
      } catch (OutOfMemoryError e) {
        errors++;
        ballast = (Object[]) ballast[0];
      }
    }

    List<Integer> ids = new ArrayList<>();
    boolean same = true;
    for (SourceRecord record : records) {
      List<? extends Event> events = cached.deserialize(record);
      ids.add(((DataChangeEvent) events.get(0)).after().getInt(0));
      same &= events.equals(new StandInDeserializer().deserialize(record));
    }
    System.out.printf(
        "errors=%d, ids=%s, same=%s, handedOver=%d%n",
        errors, ids, same, cached.stats().handOverCount());
  }

  /** Leaves a chain of blocks, whose first 40 KB can be freed in small steps. */
  private static void fillHeap() {
    byte[][] spare = {new byte[40_000]};
    for (int size : new int[] {100_000, 1_000, STEP_BYTES}) {
      if (size == STEP_BYTES) {
        spare[0] = null;
      }
      try {
        while (true) {
          Object[] block = new Object[(size - 16) / 4];
          block[0] = ballast;
          ballast = block;
        }
      } catch (OutOfMemoryError full) {
        // On to smaller blocks.
      }
    }
  }
}
