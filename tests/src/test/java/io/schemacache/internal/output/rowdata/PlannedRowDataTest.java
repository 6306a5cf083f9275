package io.schemacache.internal.output.rowdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.RandomTable;
import io.schemacache.testkit.TestTable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.cdc.connectors.mysql.table.MySqlDeserializationConverterFactory;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.RowDataDebeziumDeserializeSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL plans against stock's deserializer. */
class PlannedRowDataTest {
  private static final List<String> DECLARED =
      List.of(
          "BOOLEAN",
          "TINYINT",
          "SMALLINT",
          "INT",
          "INT NOT NULL",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(9, 2)",
          "DECIMAL(38, 10)",
          "STRING",
          "CHAR(3)",
          "BYTES",
          "DATE",
          "TIME(3)",
          "TIMESTAMP(3)",
          "TIMESTAMP(9)",
          "TIMESTAMP_LTZ(0)",
          "TIMESTAMP_LTZ(9)",
          "ARRAY<STRING>",
          "ROW<n INT, b BYTES>");

  private final Subtask subtask = new Subtask(CacheOptions.DEFAULTS);

  @ParameterizedTest
  @CsvSource({"ALL, UTC", "UPSERT, America/New_York"})
  void everyColumnGivesStocksValueInEveryDeclaredType(DebeziumChangelogMode mode, ZoneId zone)
      throws Exception {
    Random random = new Random(1);
    int converted = 0;
    for (String declared : DECLARED) {
      RowType type = rowOf("missing INT, c0 STRING, c1 " + declared);
      RowDataDebeziumDeserializeSchema stock = stock(type, mode, zone);
      PlannedRowData ours = new PlannedRowData(stock, subtask);
      for (int seed = 0; seed < 150; seed++) {
        RandomTable table = new RandomTable("t" + seed, random.nextLong(), 2, seed % 4 == 0);
        for (int i = 0; i < 4; i++) {
          SourceRecord record = table.change(random);
          // Ours comes first, since stock consumes a record's buffers.
          List<RowData> rows;
          try {
            rows = rowsOf(ours, record);
          } catch (RuntimeException refused) {
            assertThatThrownBy(() -> rowsOf(stock, record)).as(declared).hasSameClassAs(refused);
            continue;
          }
          assertThat(rows.stream().map(row -> asObjects(row, type)))
              .as(declared)
              .isEqualTo(rowsOf(stock, record));
          for (RowData row : rows) {
            if (row instanceof BinaryRowData) {
              // Flink compares and hashes binary rows by their bytes.
              assertThat(row)
                  .as(declared)
                  .isEqualTo(new RowDataSerializer(type).toBinaryRow(asObjects(row, type)));
            }
          }
          converted++;
        }
      }
    }
    assertThat(subtask.counters.get(Count.FAST_RECORDS)).isEqualTo(converted).isGreaterThan(4_000);
  }

  @Test
  void aRowIsBinaryUnlessThatWouldChangeIt() throws Exception {
    TestTable table =
        TestTable.of("t", Schema.OPTIONAL_INT32_SCHEMA, io.debezium.time.MicroTimestamp.schema());
    PlannedRowData ours =
        new PlannedRowData(
            stock(
                rowOf("c0 INT NOT NULL, c1 TIMESTAMP(3)"),
                DebeziumChangelogMode.ALL,
                ZoneOffset.UTC),
            subtask);

    assertThat(rowsOf(ours, table.insert(1, 2_000L)))
        .singleElement()
        .isInstanceOf(BinaryRowData.class);
    assertThat(rowsOf(ours, table.insert(1, 2_001L)))
        .singleElement()
        .isInstanceOf(GenericRowData.class);
    assertThat(rowsOf(ours, table.insert(null, 2_000L)))
        .singleElement()
        .isInstanceOf(GenericRowData.class);
  }

  private static RowType rowOf(String columns) {
    return (RowType)
        LogicalTypeParser.parse("ROW<" + columns + ">", RowType.class.getClassLoader());
  }

  private static RowDataDebeziumDeserializeSchema stock(
      RowType type, DebeziumChangelogMode mode, ZoneId zone) {
    return RowDataDebeziumDeserializeSchema.newBuilder()
        .setPhysicalRowType(type)
        .setResultTypeInfo(InternalTypeInfo.of(type))
        .setChangelogMode(mode)
        .setServerTimeZone(zone)
        .setUserDefinedConverterFactory(MySqlDeserializationConverterFactory.instance())
        .build();
  }

  private static RowData asObjects(RowData row, RowType type) {
    if (row instanceof GenericRowData) {
      return row;
    }
    GenericRowData objects = new GenericRowData(row.getRowKind(), row.getArity());
    for (int i = 0; i < row.getArity(); i++) {
      objects.setField(i, RowData.createFieldGetter(type.getTypeAt(i), i).getFieldOrNull(row));
    }
    return objects;
  }

  private static List<RowData> rowsOf(
      DebeziumDeserializationSchema<RowData> deserializer, SourceRecord record) throws Exception {
    List<RowData> rows = new ArrayList<>();
    deserializer.deserialize(record, new ListCollector<>(rows));
    return rows;
  }
}
