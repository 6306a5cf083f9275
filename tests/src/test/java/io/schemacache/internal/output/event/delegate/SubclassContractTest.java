package io.schemacache.internal.output.event.delegate;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.time.ZonedTimestamp;
import io.schemacache.HandOverReason;
import io.schemacache.mysql.CachingDeserializer;
import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Capture;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.GeometryAsText;
import io.schemacache.testkit.Logs;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.Stock;
import io.schemacache.testkit.TestTable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.types.DecimalType;
import org.apache.flink.cdc.common.types.RowType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.DebeziumSchemaDataTypeInference;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Every override keeps its effect, and costs no more of the fast path than it must. */
public class SubclassContractTest {
  private static final TestTable TABLE =
      TestTable.of("t", Schema.INT32_SCHEMA, Schema.OPTIONAL_STRING_SCHEMA);

  static class Plain extends StandInDeserializer {
    Plain(DebeziumChangelogMode mode) {
      super(new DebeziumSchemaDataTypeInference() {}, mode);
    }
  }

  static class UpperCase extends StandInDeserializer {
    final List<Object> seen = new ArrayList<>();

    UpperCase(DebeziumChangelogMode mode) {
      super(new DebeziumSchemaDataTypeInference(), mode);
    }

    @Override
    protected BinaryStringData convertToString(Object value, Schema schema) {
      seen.add(value);
      return switch (value.toString()) {
        case "secret" -> null;
        case "boom" -> throw new IllegalStateException("cannot convert " + value);
        case "error" -> throw new AssertionError("an Error");
        case "raw bytes" ->
            BinaryStringData.fromBytes(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, -1}, 1, 8);
        default -> BinaryStringData.fromString(value.toString().toUpperCase(Locale.ROOT));
      };
    }
  }

  /** Changes the result of every scalar converter. */
  public static class Everything extends StandInDeserializer {
    public Everything(DebeziumChangelogMode mode) {
      super(new GeometryAsText(), mode);
    }

    @Override
    protected Object convertToBoolean(Object v, Schema s) {
      return !(Boolean) v;
    }

    @Override
    protected Object convertToByte(Object v, Schema s) {
      return (byte) -7;
    }

    @Override
    protected Object convertToShort(Object v, Schema s) {
      return (short) -7;
    }

    @Override
    protected Object convertToInt(Object v, Schema s) {
      return -7;
    }

    @Override
    protected Object convertToLong(Object v, Schema s) {
      return -7L;
    }

    @Override
    protected Object convertToFloat(Object v, Schema s) {
      return -7f;
    }

    @Override
    protected Object convertToDouble(Object v, Schema s) {
      return -7d;
    }

    @Override
    protected Object convertToDate(Object v, Schema s) {
      return super.convertToDate(77, s);
    }

    @Override
    protected Object convertToTime(Object v, Schema s) {
      return super.convertToTime(77, s);
    }

    @Override
    protected Object convertToTimestamp(Object v, Schema s) {
      return TimestampData.fromMillis(7, 7);
    }

    @Override
    protected Object convertToLocalTimeZoneTimestamp(Object v, Schema s) {
      return LocalZonedTimestampData.fromEpochMillis(7, 7);
    }

    @Override
    protected Object convertToString(Object v, Schema s) {
      return BinaryStringData.fromString("<" + v + ">");
    }

    @Override
    protected Object convertToBinary(Object v, Schema s) {
      return Arrays.copyOf((byte[]) super.convertToBinary(v, s), 11);
    }

    @Override
    protected Object convertToDecimal(DecimalType t, Object v, Schema s) {
      return super.convertToDecimal(t, ((BigDecimal) v).negate(), s);
    }
  }

  static class OwnConverters extends Plain {
    OwnConverters(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    protected DeserializationRuntimeConverter createNotNullConverter(DataType type) {
      return type.is(DataTypeRoot.INTEGER)
          ? (value, schema) -> 7
          : super.createNotNullConverter(type);
    }
  }

  static class OwnRows extends Plain {
    OwnRows(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    protected Object convertToRecord(RowType type, Object value, Schema schema) throws Exception {
      return super.convertToRecord(new RowType(type.getFields().subList(0, 1)), value, schema);
    }
  }

  static class DropsChanges extends Plain {
    DropsChanges(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    public List<DataChangeEvent> deserializeDataChangeRecord(SourceRecord record) {
      return List.of();
    }
  }

  static class DropsRecords extends Plain {
    DropsRecords(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    public List<? extends Event> deserialize(SourceRecord record) {
      return List.of();
    }
  }

  static class CollectsTwice extends Plain {
    CollectsTwice(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    public void deserialize(SourceRecord record, Collector<Event> out) throws Exception {
      super.deserialize(record, out);
      super.deserialize(record, out);
    }
  }

  static class Numbered extends Plain {
    private int next;

    Numbered(DebeziumChangelogMode mode) {
      super(mode);
    }

    @Override
    protected Map<String, String> getMetadata(SourceRecord record) {
      return new HashMap<>(Map.of("n", Integer.toString(next++)));
    }

    @Override
    protected TableId getTableId(SourceRecord record) {
      return TableId.tableId("Routed", "ELSEWHERE");
    }
  }

  static class TextIfPositive extends DebeziumSchemaDataTypeInference {
    @Override
    protected DataType inferInt32(Object value, Schema schema) {
      return (Integer) value > 0 ? DataTypes.STRING() : DataTypes.INT();
    }
  }

  static class Retyping extends DebeziumSchemaDataTypeInference {
    @Override
    protected DataType inferInt32(Object value, Schema schema) {
      return DataTypes.BIGINT();
    }

    @Override
    protected DataType inferStruct(Object value, Schema schema) {
      List<DataField> fields =
          new ArrayList<>(((RowType) super.inferStruct(value, schema)).getFields().subList(0, 2));
      Collections.reverse(fields);
      return new RowType(fields);
    }
  }

  @Test
  void aSubclassThatOverridesNoConversionTakesTheFastPath() throws Exception {
    assertThat(Differential.of(Plain::new).check(TABLE.insert(1, "a")).fastPathCount()).isOne();
  }

  @Test
  void anOverriddenConverterIsCalledForItsColumns() throws Exception {
    DeserializerStats stats =
        Differential.of(UpperCase::new)
            .check(
                TABLE.insert(1, "lower case"),
                TABLE.insert(2, "secret"),
                TABLE.insert(3, null),
                TABLE.insert(4, "raw bytes"),
                TABLE.insert(5, "boom"),
                TABLE.insert(6, "error"));
    assertThat(stats.fastPathCount()).isEqualTo(4);
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.FAILURE, 2L));
  }

  @Test
  void onlyTheRecordsValuesReachAnOverrideAndInStocksOrder() throws Exception {
    Stock.staticConverters().clear();
    UpperCase delegate = new UpperCase(DebeziumChangelogMode.ALL);
    CachingDeserializer.wrap(delegate)
        .deserialize(TABLE.change("u", TABLE.row(1, "old"), TABLE.row(1, "new")));
    assertThat(delegate.seen).as("the self-check called no override").containsExactly("new", "old");
    assertThat(Stock.staticConverters())
        .as("neither it nor the fast path touched the static map")
        .isEmpty();
  }

  @Test
  void everyScalarConverterCanBeOverridden() throws Exception {
    List<SourceRecord> records = new ArrayList<>(Capture.records());
    records.add(TestTable.of("bytes", Schema.INT8_SCHEMA).insert((byte) 1));
    DeserializerStats stats =
        Differential.of(Everything::new).declaringThatInferenceIgnoresValues().check(records);
    assertThat(stats.fastPathCount()).isEqualTo(Capture.DATA_CHANGES + 1);
  }

  @Test
  void anOverrideDoesNotConsumeTheBlobOfARecordThatIsHandedOver() throws Exception {
    TestTable table = TestTable.of("t", Schema.BYTES_SCHEMA, ZonedTimestamp.schema());
    DeserializerStats stats =
        Differential.of(Everything::new)
            .declaringThatInferenceIgnoresValues()
            .check(
                table.insert(ByteBuffer.wrap(new byte[] {1}), "2024-01-01T08:00:00+08:00"),
                table.insert(ByteBuffer.wrap(new byte[] {2}), "never"));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.UNUSUAL_VALUE, 2L));
  }

  @Test
  void aRowLevelOverrideKeepsItsOwnCodePath() throws Exception {
    List<Function<DebeziumChangelogMode, DebeziumEventDeserializationSchema>> subclasses =
        List.of(
            OwnConverters::new,
            OwnRows::new,
            DropsChanges::new,
            DropsRecords::new,
            CollectsTwice::new);
    for (var subclass : subclasses) {
      DeserializerStats stats = Differential.of(subclass).check(TABLE.insert(1, "a"));
      assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.ROW_LEVEL_OVERRIDE, 1L));
      assertThat(stats.isFastPathEnabled()).isFalse();
      assertThat(logOfTwoRecords(subclass.apply(DebeziumChangelogMode.ALL)))
          .singleElement()
          .asString()
          .contains("is off", "CachingTypeInference.wrap");
    }
  }

  @Test
  void tableIdAndMetadataAreTheDelegatesPerEvent() throws Exception {
    assertThat(
            Differential.of(Numbered::new)
                .check(TABLE.insert(1, "a"), TABLE.insert(2, "b"), TABLE.insert(3, "c"))
                .fastPathCount())
        .isEqualTo(3);
  }

  @Test
  void metadataIsAskedForOnceAndBeforeAnyConversion() throws Exception {
    TestTable timed = TestTable.of("t", ZonedTimestamp.schema());
    Differential.of(Numbered::new)
        .check(
            timed.insert("2024-01-01T08:00:00+08:00"),
            timed.insert("never"),
            timed.insert("2024-01-01T00:00:00Z"));

    UpperCase delegate =
        new UpperCase(DebeziumChangelogMode.ALL) {
          @Override
          protected Map<String, String> getMetadata(SourceRecord record) {
            seen.add("metadata");
            return Map.of();
          }
        };
    CachingDeserializer.wrap(delegate).deserialize(TABLE.insert(1, "value"));
    assertThat(delegate.seen).containsExactly("metadata", "value");
  }

  @Test
  void tombstonesAndHeartbeatsAreNoHandOversUnderARowLevelOverride() throws Exception {
    Schema heartbeat = SchemaBuilder.struct().field("ts_ms", Schema.INT64_SCHEMA).build();
    DeserializerStats stats =
        Differential.of(OwnRows::new)
            .check(
                new SourceRecord(Map.of(), Map.of(), "t", null, null),
                new SourceRecord(
                    Map.of(), Map.of(), "t", heartbeat, new Struct(heartbeat).put("ts_ms", 1L)),
                TABLE.alter(),
                TABLE.insert(1, "a"));
    assertThat(stats.handOverCount()).isOne();
    assertThat(stats.toString()).endsWith("fast path off: ROW_LEVEL_OVERRIDE");
  }

  @Test
  void aConverterGetsABufferInItsOwnByteOrderAndAHandOverFindsItUnchanged() throws Exception {
    TestTable table = TestTable.of("t", Schema.BYTES_SCHEMA, ZonedTimestamp.schema());
    for (String time : List.of("2024-01-01T00:00:00Z", "2024-01-01T08:00:00+08:00")) {
      Stock.staticConverters().clear();
      ByteBuffer buffer = ByteBuffer.wrap(new byte[] {1, 0, 9}).order(ByteOrder.LITTLE_ENDIAN);
      CachingDeserializer cached =
          CachingDeserializer.wrap(
              new StandInDeserializer() {
                @Override
                protected Object convertToBinary(Object value, Schema schema) {
                  ByteBuffer given = (ByteBuffer) value;
                  byte[] read = {(byte) given.getShort(), (byte) given.remaining()};
                  given.order(ByteOrder.BIG_ENDIAN).limit(2);
                  return read;
                }
              });
      DataChangeEvent event =
          (DataChangeEvent) cached.deserialize(table.insert(buffer, time)).get(0);
      assertThat(event.after().getBinary(0)).containsExactly(1, 1);
    }
  }

  @Test
  void anUnknownInferenceIsLeftUncached() throws Exception {
    DeserializerStats stats =
        Differential.of(mode -> new StandInDeserializer(new TextIfPositive(), mode))
            .check(TABLE.insert(0, "a"), TABLE.insert(1, "b"));
    assertThat(stats.handOverCounts()).isEqualTo(Map.of(HandOverReason.UNKNOWN_INFERENCE, 2L));
    assertThat(
            logOfTwoRecords(
                new StandInDeserializer(new TextIfPositive(), DebeziumChangelogMode.ALL)))
        .singleElement()
        .asString()
        .contains("TextIfPositive", "uncached", "inferenceIgnoresValues(true)");
  }

  @Test
  void aDeclaredInferenceMayRetypeReorderAndDropColumns() throws Exception {
    TestTable dropsNumber =
        TestTable.of("a", Schema.INT32_SCHEMA, Schema.STRING_SCHEMA, Schema.INT64_SCHEMA);
    TestTable dropsTimestamp =
        TestTable.of("b", Schema.INT32_SCHEMA, Schema.STRING_SCHEMA, ZonedTimestamp.schema());
    DeserializerStats stats =
        Differential.of(mode -> new StandInDeserializer(new Retyping(), mode))
            .declaringThatInferenceIgnoresValues()
            .check(
                dropsNumber.insert(-1, "a", 3L),
                dropsTimestamp.insert(1, "a", "2024-01-01T00:00:00Z"),
                dropsTimestamp.insert(1, "a", "never"));
    assertThat(stats.fastPathCount()).isOne();
  }

  private static List<String> logOfTwoRecords(DebeziumEventDeserializationSchema delegate)
      throws Exception {
    return Logs.of(
        () -> {
          CachingDeserializer cached = CachingDeserializer.wrap(delegate);
          cached.deserialize(TABLE.insert(1, "a"));
          cached.deserialize(TABLE.insert(2, "b"));
        });
  }
}
