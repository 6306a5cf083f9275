package io.schemacache.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.schemacache.internal.log.StructKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Where each direct conversion ends, and Debezium's converter takes over. */
class ValueBoundariesTest {
  static List<Arguments> columns() {
    LocalDateTime first = LocalDateTime.of(100, 1, 1, 0, 0, 0, 1_000_000);
    ZonedDateTime now = ZonedDateTime.of(2024, 2, 29, 12, 34, 56, 120_000_000, ZoneOffset.UTC);
    return List.of(
        arguments("SMALLINT", List.of(-32_768, 32_767), List.of(1L)),
        arguments("INT", List.of(Integer.MIN_VALUE), List.of(1L)),
        arguments("BIGINT", List.of(Long.MIN_VALUE), List.of(1)),
        arguments("TINYINT UNSIGNED", List.of(0, 127, 32_767), List.of(-1, 32_768)),
        arguments("SMALLINT UNSIGNED", List.of(0, 32_767), List.of(-1)),
        arguments("INT UNSIGNED", List.of(0, Integer.MAX_VALUE, 0L), List.of(-1, -1L)),
        arguments("BIGINT UNSIGNED", List.of(0L, Long.MAX_VALUE), List.of(-1L, 1)),
        arguments("BOOLEAN", List.of(0, 1), List.of(true, 2, -1)),
        arguments("FLOAT(7)", List.of(-0f), List.of(1.0)),
        arguments("DOUBLE", List.of(-0.0), List.of(1f)),
        arguments("DECIMAL(5,2)", List.of(new BigDecimal("-1.50")), List.of(1.5)),
        arguments(
            "VARCHAR(9) CHARACTER SET utf8mb4", List.of("é".getBytes(UTF_8), "é"), List.of(1)),
        arguments("DATE", List.of(first.toLocalDate()), List.of(LocalDate.of(99, 12, 31))),
        arguments("DATETIME(3)", List.of(first), List.of(first.minusSeconds(1))),
        arguments("DATETIME(6)", List.of(first), List.of(first.minusSeconds(1))),
        arguments("TIME(6)", List.of(Duration.ofNanos(-1_000)), List.of(1L)),
        arguments(
            "TIMESTAMP(6) NULL",
            List.of(now, now.withYear(1000), now.withYear(9999), now.withSecond(50).withNano(0)),
            List.of(
                now.withYear(999),
                now.withYear(10_000),
                now.withZoneSameInstant(ZoneOffset.ofHours(1)))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("columns")
  void aDirectValueIsStocks(String type, List<Object> direct, List<Object> converted)
      throws Exception {
    BinlogReplay stock = new BinlogReplay(Map.of());
    QueryEventData create = new QueryEventData();
    create.setDatabase(BinlogReplay.DATABASE);
    create.setSql("CREATE TABLE t (c " + type + ")");
    stock.handle(new Event(null, create));
    TableId id = new TableId(BinlogReplay.DATABASE, null, "t");
    TableSchema table = stock.schemas.schemaFor(id);

    StructKind kind =
        new MySqlStructRules()
            .kindOf(
                stock.schemas.tableFor(id).columnWithName("c"),
                table.valueSchema().field("c").schema(),
                cell -> cell);

    for (Object cell : direct) {
      assertThat(kind.convert(cell))
          .isNotNull()
          .isEqualTo(table.valueFromColumnData(new Object[] {cell}).get("c"));
    }
    for (Object cell : converted) {
      assertThat(kind.convert(cell)).as("%s", cell).isNull();
    }
  }
}
