package io.schemacache.internal.declared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.output.event.FastPath;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs with no fast path at all, and with one. */
@Tag("declared-types")
class DeclaredDeserializerTest {
  private static final TableId TABLE = TableId.tableId("db", "t");

  private final List<Event> events = new ArrayList<>();
  private final Reshapings reshapings = new Reshapings();
  private DeclaredDeserializer deserializer;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowIsWrittenByItsDeclaredOrderAndTypes(boolean fast) throws Exception {
    declare(
        fast,
        false,
        Column.physicalColumn("c1", DataTypes.BIGINT()),
        Column.physicalColumn("c0", DataTypes.INT()));

    RecordData row = insert(TestTable.of("t", Schema.INT32_SCHEMA, Schema.INT32_SCHEMA), 1, -2);

    assertThat(List.of(row.getLong(0), (long) row.getInt(1))).containsExactly(-2L, 1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aValueThatDoesNotFitStopsTheJob(boolean fast) {
    declare(fast, false, Column.physicalColumn("c0", DataTypes.INT()));

    assertThatThrownBy(() -> insert(TestTable.of("t", Schema.INT64_SCHEMA), 5_000_000_000L))
        .isInstanceOf(Stop.class)
        .hasMessageContaining("Column c0 of table db.t")
        .hasMessageNotContaining("5000000000");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWiderANewAndANullableColumnAreAnnouncedBeforeTheirRow(boolean fast) throws Exception {
    declare(fast, true, Column.physicalColumn("c0", DataTypes.INT().notNull()));
    insert(TestTable.of("t", Schema.OPTIONAL_INT32_SCHEMA), 1);

    RecordData row =
        insert(TestTable.of("t", Schema.OPTIONAL_INT64_SCHEMA, Schema.STRING_SCHEMA), null, "new");

    assertThat(events)
        .map(event -> event.getClass().getSimpleName())
        .containsExactly(
            "CreateTableEvent", "AddColumnEvent", "AlterColumnTypeEvent", "AlterColumnTypeEvent");
    assertThat(events.get(3))
        .isEqualTo(new AlterColumnTypeEvent(TABLE, Map.of("c0", DataTypes.BIGINT())));
    assertThat(row.isNullAt(0)).isTrue();
    assertThat(row.getString(1)).hasToString("new");
  }

  @Test
  void aColumnLostAndOneGainedAreARenameOnlyIfTheDdlSaysSo() throws Exception {
    declare(true, true, Column.physicalColumn("old", DataTypes.INT()));
    TestTable swapped = TestTable.of("t", Schema.INT32_SCHEMA);
    Schema shape = swapped.row(1).schema();

    reshapings.put(shape, new Reshaping(List.of(), Map.of(), Set.of()));
    assertThatThrownBy(() -> insert(swapped, 1))
        .hasMessageContaining("lost the columns [old] and gained [c0]");
    reshapings.put(shape, new Reshaping(List.of(), Map.of("OLD", "c0"), Set.of()));
    insert(swapped, 1);

    assertThat(events).last().isEqualTo(new RenameColumnEvent(TABLE, Map.of("old", "c0")));
  }

  @Test
  void aCheckpointsDeclarationOutlivesStocksNewOne() throws Exception {
    declare(true, false, Column.physicalColumn("c0", DataTypes.INT()));
    Map<String, String> offset = deserializer.tables.notes().write(Map.of("pos", "4"));
    Event first = events.remove(0);

    open(true, false);
    assertThat(deserializer.tables.notes().read(offset, true, false)).isEqualTo(Map.of("pos", "4"));
    create(Column.physicalColumn("c0", DataTypes.BIGINT()));

    assertThat(events).containsExactly(first);
  }

  private void declare(boolean fast, boolean announces, Column... columns) {
    open(fast, announces);
    create(columns);
  }

  private void open(boolean fast, boolean announces) {
    StandInDeserializer stock = new StandInDeserializer();
    deserializer =
        new DeclaredDeserializer(
            stock,
            fast ? new FastPath(stock, new Subtask(CacheOptions.DEFAULTS)) : null,
            (table, columns) -> List.of(),
            new DeclarationRules(announces, new Properties(), CacheOptions.DEFAULTS),
            reshapings,
            new TableNotes());
  }

  private void create(Column... columns) {
    deserializer.tables.pass(
        new CreateTableEvent(
            TABLE,
            org.apache.flink.cdc.common.schema.Schema.newBuilder()
                .setColumns(List.of(columns))
                .build()),
        events::add);
  }

  private RecordData insert(TestTable table, Object... values) throws Exception {
    DataChangeEvent change = deserializer.deserializeDataChangeRecord(table.insert(values)).get(0);
    deserializer.tables.flush(events::add);
    return change.after();
  }
}
