package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.schemacache.internal.log.DebeziumAccess;
import io.schemacache.internal.log.StructPlan;
import io.schemacache.internal.log.StructPlans;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.reflect.PrevalidatedStruct;
import io.schemacache.internal.reflect.StructValues;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Counters.Count;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.internal.runtime.Subtask;
import io.schemacache.testkit.Logs;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructPlansTest {
  private static final Object[] NONE = {};

  private final BinlogReplay replay = new BinlogReplay(BinlogDifferential.OPTIONS.get(4));

  StructPlansTest() throws Exception {}

  @Test
  void aShortRowIsStocksEvenIfOnlyACustomColumnIsMissing() throws Exception {
    StructPlan plan =
        new StructPlan(create("t", "c1 INT, c7 INT NOT NULL"), new MySqlStructRules(), true);

    assertThatThrownBy(() -> plan.start(new Object[] {1}, NONE, NONE))
        .isInstanceOf(LeaveToStock.class);
  }

  @Test
  void validationIsSkippedOnlyForPrivateStructsWithoutCustomColumns() throws Exception {
    TableSchema plain = create("plain", "c1 INT");
    Object[] row = {1};

    assertThat(new StructPlan(plain, new MySqlStructRules(), true).start(row, NONE, NONE))
        .isInstanceOf(PrevalidatedStruct.class);
    assertThat(new StructPlan(plain, new MySqlStructRules(), false).start(row, NONE, NONE))
        .isExactlyInstanceOf(Struct.class);
    assertThat(
            new StructPlan(create("custom", "c7 INT NOT NULL"), new MySqlStructRules(), true)
                .start(row, NONE, NONE))
        .isExactlyInstanceOf(Struct.class);
  }

  @Test
  void aNullInAGeometryThatForbidsItGetsStocksFallback() throws Exception {
    TableSchema table = create("t", "c1 GEOMETRY NOT NULL");
    Object[] row = {null};

    assertThat(
            new StructPlan(table, new MySqlStructRules(), false)
                .start(row, NONE, NONE)
                .getStruct("c1")
                .getBytes("wkb"))
        .isEqualTo(table.valueFromColumnData(row).getStruct("c1").getBytes("wkb"));
  }

  @Test
  void imagesShareAnUnchangedValueOnlyIfItIsImmutable() throws Exception {
    StructPlan plan =
        new StructPlan(
            create("t", "c1 BIT(9), c2 ENUM('a'), c3 SET('a', 'b'), c4 TEXT"),
            new MySqlStructRules(),
            true);
    Object[] row = {BitSet.valueOf(new long[] {5}), 1, 3L, new byte[] {'x'}};
    Object[] old = StructValues.of(plan.start(row, NONE, NONE));

    Object[] values = StructValues.of(plan.start(row, row, old));

    assertThat(values[0]).isEqualTo(old[0]).isNotSameAs(old[0]);
    assertThat(values[2]).isEqualTo("a,b").isSameAs(old[2]);
    assertThat(values[3]).isEqualTo("x").isSameAs(old[3]);
  }

  /** One schema under many names weighs as much as many schemas, and is quicker to make. */
  @ParameterizedTest
  @CsvSource({"1, 392", "400, 400"})
  void eightMebibytesOrTheMaximumSizeArePlannedAndMoreOnceSomeAreDropped(
      int maximumSize, int planned) throws Exception {
    TableSchema wide =
        create(
            "t",
            IntStream.range(0, 1_000)
                .mapToObj(i -> "c" + i + "x INT")
                .collect(Collectors.joining(",")));
    ConcurrentMap<TableId, TableSchema> tables = DebeziumAccess.tablesOf(replay.schemas);
    Supervisor supervisor =
        new Supervisor("binlog", new Subtask(CacheOptions.DEFAULTS.withMaximumSize(maximumSize)));
    StructPlans plans = new StructPlans(replay.schemas, new MySqlStructRules(), supervisor, true);
    List<String> log =
        Logs.of(
            () -> {
              for (int i = 0; i < 420; i++) {
                tables.put(id("t" + i), wide);
                plans.plan(id("t" + i));
              }
            });
    assertThat(log)
        .singleElement()
        .asString()
        .contains("no room for table bench.t" + planned, "maximum-size");
    assertThat(supervisor.counters.get(Count.TABLES_WITHOUT_ROOM)).isEqualTo(420 - planned);
    assertThat(tables.values())
        .filteredOn(table -> table.getClass() != TableSchema.class)
        .hasSize(planned);

    tables.remove(id("t0"));
    for (int i = 0; i < 4_096; i++) {
      plans.plan(id("t" + (418 + i % 2)));
    }

    assertThat(tables.values())
        .filteredOn(table -> table.getClass() != TableSchema.class)
        .hasSize(planned);
  }

  @Test
  void oneTableThatIsRedefinedOverAndOverAlwaysHasRoom() throws Exception {
    TableSchema table = create("t", "c1 INT");
    ConcurrentMap<TableId, TableSchema> tables = DebeziumAccess.tablesOf(replay.schemas);
    Supervisor supervisor = new Supervisor("binlog", new Subtask(CacheOptions.DEFAULTS));
    StructPlans plans = new StructPlans(replay.schemas, new MySqlStructRules(), supervisor, true);

    for (int i = 0; i < 70_000; i++) {
      tables.put(id("t"), table);
      plans.plan(id("t"));
    }

    assertThat(supervisor.counters.get(Count.TABLES_WITHOUT_ROOM)).isZero();
    assertThat(tables.get(id("t"))).isNotSameAs(table);
  }

  private TableSchema create(String table, String columns) {
    QueryEventData create = new QueryEventData();
    create.setDatabase(BinlogReplay.DATABASE);
    create.setSql("CREATE TABLE " + table + " (" + columns + ") CHARACTER SET utf8mb4");
    replay.handle(new Event(null, create));
    return replay.schemas.schemaFor(id(table));
  }

  private static TableId id(String table) {
    return new TableId(BinlogReplay.DATABASE, null, table);
  }
}
