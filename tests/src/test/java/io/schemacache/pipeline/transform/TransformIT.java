package io.schemacache.pipeline.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.internal.runtime.Stop;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The transform's rows, on the release of the class path. Each expected value is what a SELECT
 * gives.
 */
class TransformIT {
  private static final Schema WIDE =
      Schema.newBuilder()
          .physicalColumn("id", DataTypes.INT().notNull())
          .physicalColumn("a", DataTypes.INT())
          .physicalColumn("b", DataTypes.INT())
          .physicalColumn("gap", DataTypes.INT())
          .physicalColumn("tenant", DataTypes.BIGINT())
          .physicalColumn("tiny", DataTypes.TINYINT())
          .physicalColumn("price", DataTypes.DECIMAL(8, 2))
          .physicalColumn("big", DataTypes.DECIMAL(10, 0))
          .physicalColumn("ratio", DataTypes.DOUBLE())
          .physicalColumn("flag", DataTypes.BOOLEAN())
          .physicalColumn("unset", DataTypes.BOOLEAN())
          .physicalColumn("name", DataTypes.STRING())
          .physicalColumn("nobody", DataTypes.STRING())
          .physicalColumn("born", DataTypes.DATE())
          .physicalColumn("seen", DataTypes.TIMESTAMP(3))
          .primaryKey("id")
          .build();
  private static final Object[] ROW = {
    1,
    2,
    3,
    null,
    9007199254740993L,
    (byte) 7,
    "19.99",
    "1234567890",
    0.5,
    true,
    null,
    "Ann Lee",
    null,
    "2020-02-29",
    "2024-01-02T03:04:05"
  };
  private static final Schema NARROW =
      Schema.newBuilder()
          .physicalColumn("id", DataTypes.INT().notNull())
          .physicalColumn("state", DataTypes.STRING())
          .primaryKey("id")
          .build();

  /** Counts its calls. */
  public static final class Next implements org.apache.flink.cdc.common.udf.UserDefinedFunction {
    private int calls;

    public Integer eval(Integer value) {
      return 100 * ++calls + (value == null ? 0 : value);
    }
  }

  @ParameterizedTest
  @Tag("expressions")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "(a + b) * b; 15",
        "a - (b - a); 1",
        "price * b; 59.97",
        "price * 1.1; 21.989",
        "big / CAST(2 AS DECIMAL(10, 0)); 617283945.000000000",
        "gap + 1; null",
        "a / 0; null",
        "tiny + tiny; 14",
        "CONCAT(name, nobody); null",
        "name || nobody; null",
        "UPPER(nobody); null",
        "CHAR_LENGTH(nobody); null",
        "IF(a > 1, gap, 0); null",
        "CASE WHEN unset THEN 1 ELSE 2 END; 2",
        "unset AND flag; null",
        "unset OR flag; true",
        "NOT unset; null",
        "unset IS NOT TRUE; true",
        "ROUND(big, 1); 1234567890"
      })
  void aValueThatStockGetsWrongIsRight(String expression, String value) throws Exception {
    Transform transform = new Transform(WIDE).rule("id, " + expression + " AS x", null);
    List<String> right = List.of("INSERT [1, " + value + "]");

    assertThat(transform.texts(true, transform.insert(ROW))).isEqualTo(right);
    assertThat(byStock(transform)).isNotEqualTo(right);
  }

  @ParameterizedTest
  @Tag("expressions")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "(a = 2 OR b = 9) AND id = 0; false",
        "tiny = 7; true",
        "tiny <> 7; false",
        "price = 19.99; true",
        "big = 1234567890; true",
        "flag = 1; true",
        "a = '2'; true",
        "tenant > 9007199254740992.0; true",
        "tiny IN (1, 7); true",
        "price BETWEEN 1 AND 20; true",
        "gap NOT BETWEEN 1 AND 2; false",
        "nobody <> 'x'; false",
        "gap + 1 > 0; false",
        "name LIKE 'A%'; true",
        "name NOT LIKE '_nn%'; false",
        "name LIKE 'A!nn%' ESCAPE '!'; true",
        "nobody LIKE 'A%'; false",
        "unset; false",
        "COALESCE(gap, 4) + 1 = 5; true",
        "born = '2020-02-29'; true",
        "seen > '2024-01-02 03:04:04'; true",
        "a * 2000000000 > 0; true"
      })
  void aFilterThatStockGetsWrongIsRight(String filter, boolean passes) throws Exception {
    Transform transform = new Transform(WIDE).rule("id", filter);
    List<String> right = passes ? List.of("INSERT [1]") : List.of();

    assertThat(transform.texts(true, transform.insert(ROW))).isEqualTo(right);
    assertThat(byStock(transform)).isNotEqualTo(right);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "*;",
        "*, a + 1 AS later;",
        "name AS who, id, seen;",
        "id, a * ratio AS x, b / a AS y, b % a AS z;",
        "id, UPPER(SUBSTR(name, a + 1, 3)) AS x;",
        "id, __table_name__, __data_event_type__ AS op;",
        "id, CAST(a AS VARCHAR) AS x, CAST(price AS DOUBLE) AS y;",
        "id, TIMESTAMPADD(DAY, a + 1, seen) AS x, DATE_FORMAT(seen, 'yyyy') AS y;",
        "id, gap > 1 AS x, COALESCE(nobody, name) AS y;",
        "id, CASE a WHEN 1 THEN 'one' WHEN 2 THEN 'two' END AS x;",
        "id, a + b AS a; a = 5",
        "*; name LIKE '^A.*e$'",
        "*; name LIKE 'nn'",
        "*; name NOT LIKE '^[0-9]+%'",
        "*; NOT (gap = 1)",
        "*; name NOT IN ('x')",
        "*; ABS(a - b) = 1 AND __schema_name__ = 'shop'"
      })
  void whatStockGetsRightKeepsItsBytes(String projection, String filter) throws Exception {
    Transform transform = new Transform(WIDE).rule(projection, filter);
    RecordData row = Transform.row(WIDE, ROW);
    List<Event> changes =
        List.of(
            transform.insert(ROW),
            DataChangeEvent.updateEvent(Transform.TABLE, row, row, Map.of("a", "b")),
            DataChangeEvent.deleteEvent(Transform.TABLE, row));

    assertThat(transform.run(true, changes)).hasSize(4).isEqualTo(transform.run(false, changes));
  }

  @Test
  void aResultThatDoesNotFitStopsTheJobAndTheAdviceWorks() throws Exception {
    Transform narrow = new Transform(WIDE).rule("id, a * 2000000000 AS x", null);
    Transform cast = new Transform(WIDE).rule("id, CAST(a AS BIGINT) * 2000000000 AS x", null);

    assertThatThrownBy(() -> narrow.texts(true, narrow.insert(ROW)))
        .isInstanceOf(Stop.class)
        .hasMessageContainingAll("column x of table shop.t", "a * 2000000000", "CAST its operands")
        .hasMessageNotContaining("4000000000");
    assertThat(cast.texts(true, cast.insert(ROW))).containsExactly("INSERT [1, 4000000000]");
  }

  @Test
  void aFilterThatCannotBeComputedIsRefusedWithItsText() {
    Transform transform = new Transform(WIDE).rule("*", "nmae = 'x'");

    assertThatThrownBy(() -> transform.texts(true, transform.insert(ROW)))
        .isInstanceOf(Stop.class)
        .hasMessageContainingAll("table shop.t", "nmae = 'x'", "no column nmae");
  }

  @Test
  void aFailureOfStocksFunctionHoldsNoRowValue() {
    Transform transform = new Transform(WIDE).rule("id, CAST(name AS TIMESTAMP) AS x", null);

    assertThat(
            ExceptionUtils.stringifyException(
                catchThrowable(() -> transform.texts(true, transform.insert(ROW)))))
        .contains("column x")
        .doesNotContain("Ann");
  }

  @Test
  void aUsersFunctionGetsNullsAndRunsOnceForAnImage() throws Exception {
    Transform transform =
        new Transform(WIDE).function("nxt", Next.class).rule("id, nxt(gap) + 1 AS x", "x > 0");

    assertThat(transform.texts(true, transform.insert(ROW), transform.insert(ROW)))
        .containsExactly("INSERT [1, 101]", "INSERT [1, 201]");
  }

  @Test
  @Tag("filtered-update")
  void anUpdateThatCrossesAFilterIsADeleteOrAnInsert() throws Exception {
    assertThat(
            new Transform(NARROW)
                .rule("*", "state = 'open'")
                .texts(
                    true,
                    update("open", "shut"),
                    update("shut", "open"),
                    update("shut", "gone"),
                    update("open", "open")))
        .containsExactly("DELETE [1, open]", "INSERT [1, open]", "UPDATE [1, open] [1, open]");
    assertThat(
            new Transform(NARROW)
                .rule("*", "state = 'open'", "SOFT_DELETE")
                .texts(true, update("open", "shut")))
        .containsExactly("INSERT [1, open]");
  }

  @Test
  @Tag("transformed-key")
  void onlyAnUpdateOfWhatTheKeyIsMadeOfDeletesTheOldRow() throws Exception {
    Schema byState =
        Schema.newBuilder().setColumns(NARROW.getColumns()).primaryKey("state").build();

    assertThat(
            new Transform(byState)
                .rule("id, UPPER(state) AS state", null)
                .texts(true, update("a", "b"), update("b", "B"), update(null, "c")))
        .containsExactly(
            "DELETE [1, A]", "INSERT [1, B]", "UPDATE [1, B] [1, B]", "UPDATE [1, null] [1, C]");
    assertThat(
            new Transform(byState).rule("id, UUID() AS state", null).texts(true, update("a", "b")))
        .singleElement()
        .asString()
        .startsWith("UPDATE");
  }

  @Test
  void aSchemaChangeEndsTheOldPlan() throws Exception {
    Transform transform = new Transform(NARROW).rule("id + 1 AS later, *", null);
    AddColumnEvent added =
        new AddColumnEvent(
            Transform.TABLE,
            List.of(AddColumnEvent.after(Column.physicalColumn("n", DataTypes.INT()), "id")));

    assertThat(
            transform.texts(
                true,
                transform.insert(1, "a"),
                added,
                DataChangeEvent.insertEvent(
                    Transform.TABLE,
                    Transform.row(SchemaUtils.applySchemaChangeEvent(NARROW, added), 2, 5, "b"))))
        .containsExactly("INSERT [2, 1, a]", "INSERT [3, 2, 5, b]");
  }

  private static DataChangeEvent update(String before, String after) {
    return DataChangeEvent.updateEvent(
        Transform.TABLE, Transform.row(NARROW, 1, before), Transform.row(NARROW, 1, after));
  }

  private static List<String> byStock(Transform transform) {
    try {
      return transform.texts(false, transform.insert(ROW));
    } catch (Exception e) {
      return List.of("It fails.");
    }
  }
}
