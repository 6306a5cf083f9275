package io.schemacache.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.HandOverReason;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannedDeserializerTest {
  /** Its plan is wrong for negative numbers. */
  private static final class Magnitudes extends PlannedDeserializer<String, String, Integer> {
    private static final long serialVersionUID = 1L;

    Magnitudes(Subtask subtask) {
      super(new JsonDebeziumDeserializationSchema(), subtask, "test", String::length);
    }

    @Override
    protected String plan(SourceRecord record) {
      return "plan";
    }

    @Override
    protected Integer convert(String plan, SourceRecord record) throws LeaveToStock {
      if (numberIn(record) == 0) {
        throw new LeaveToStock();
      }
      return Math.abs(numberIn(record));
    }

    @Override
    protected boolean isStocks(Integer result, SourceRecord record) {
      return result == numberIn(record);
    }

    @Override
    protected void emit(Integer result, SourceRecord record, Collector<String> out) {
      out.collect("planned " + result);
    }

    @Override
    protected void handOver(SourceRecord record, Collector<String> out) {
      out.collect("stock " + numberIn(record));
    }

    private static int numberIn(SourceRecord record) {
      return ((Struct) record.value()).getStruct("after").getInt32("c0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, -1 2, 'stock -1, stock 2'",
    "3, 1 2 -3 4, 'planned 1, planned 2, stock -3, stock 4'"
  })
  void aDifferenceInTheFirstRecordOrASampleEndsThePlans(long every, String numbers, String emitted)
      throws Exception {
    Subtask subtask = new Subtask(CacheOptions.DEFAULTS.withVerifyEvery(every));
    Magnitudes planned = new Magnitudes(subtask);

    assertThat(run(planned, numbers)).isEqualTo(emitted);
    assertThat(planned.offReason()).isEqualTo(HandOverReason.VERIFICATION_FAILED);
    assertThat(subtask.counters.get(Count.MISMATCHES)).isOne();
  }

  @Test
  void aRecordThatIsHandedOverIsNamedAndTheNextIsPlanned() throws Exception {
    Magnitudes planned = new Magnitudes(new Subtask(CacheOptions.DEFAULTS));

    assertThat(run(planned, "1 0 2")).isEqualTo("planned 1, stock 0, planned 2");
    assertThat(planned.handedOverTables())
        .singleElement()
        .asString()
        .contains("server.db.t", "UNUSUAL_RECORD");
  }

  private static String run(Magnitudes planned, String numbers) throws Exception {
    TestTable table = TestTable.of("t", Schema.INT32_SCHEMA);
    List<String> emitted = new ArrayList<>();
    for (String number : numbers.split(" ", -1)) {
      planned.deserialize(table.insert(Integer.valueOf(number)), new ListCollector<>(emitted));
    }
    return String.join(", ", emitted);
  }
}
