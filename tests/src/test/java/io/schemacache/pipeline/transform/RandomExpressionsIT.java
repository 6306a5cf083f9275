package io.schemacache.pipeline.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.schemacache.internal.runtime.Stop;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Shared;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.Test;

/**
 * Seeded expressions, by stock, by us and by a real Postgres. {@code -Dcases.expressions=<n>} sets
 * their number.
 */
class RandomExpressionsIT {
  private static final Schema SCHEMA =
      Schema.newBuilder()
          .physicalColumn("id", DataTypes.INT().notNull())
          .physicalColumn("a", DataTypes.INT())
          .physicalColumn("b", DataTypes.INT())
          .physicalColumn("big", DataTypes.BIGINT())
          .physicalColumn("small", DataTypes.SMALLINT())
          .physicalColumn("price", DataTypes.DECIMAL(5, 2))
          .physicalColumn("name", DataTypes.STRING())
          .physicalColumn("flag", DataTypes.BOOLEAN())
          .primaryKey("id")
          .build();

  @Test
  void ourResultsAreTheDatabasesAndStocksBytesWhereStockIsRight() throws Exception {
    PostgresServer server = Shared.postgres();
    server.execute(
        "CREATE TABLE t (id int, a int, b int, big bigint, small smallint, price numeric(5, 2), name text COLLATE \"C\", flag bool)");
    List<Event> rows = fill(server);
    Map<String, Integer> stocks = new TreeMap<>();
    for (int seed = 0; seed < Integer.getInteger("cases.expressions", 60); seed++) {
      Random random = new Random(7919L * seed);
      RandomExpression value =
          seed % 4 == 0
              ? RandomExpression.text(random, 2)
              : seed % 4 == 1
                  ? RandomExpression.condition(random, 1)
                  : RandomExpression.number(random, 2);
      RandomExpression filter =
          seed % 2 == 0
              ? RandomExpression.condition(random, 2)
              : new RandomExpression(null, "true");
      List<String> right =
          server
              .query(
                  "SELECT id || ' ' || coalesce((%s)::text, 'null') FROM t WHERE %s ORDER BY id"
                      .formatted(value.sql(), filter.sql()))
              .stream()
              .map(RandomExpressionsIT::plain)
              .toList();
      Transform transform =
          new Transform(SCHEMA).rule("id, " + value.rule() + " AS x", filter.rule());
      String what = "seed %d: %s WHERE %s".formatted(seed, value.rule(), filter.rule());

      List<Event> ours = new ArrayList<>();
      Throwable stop = catchThrowable(() -> ours.addAll(transform.run(true, rows)));
      if (stop != null) {
        assertThat(stop)
            .as(what)
            .isInstanceOf(Stop.class)
            .hasMessageContaining("does not fit its type, DECIMAL(19, ");
        int places =
            Integer.parseInt(stop.getMessage().replaceAll(".*DECIMAL\\(19, (\\d+).*", "$1"));
        assertThat(right)
            .as(what)
            .anyMatch(result -> result.matches(".*\\.\\d{" + (places + 1) + ",}"));
        stocks.merge("cannot hold the result, so we stop", 1, Integer::sum);
        continue;
      }
      assertThat(results(ours)).as(what).isEqualTo(right);
      String finding;
      try {
        List<Event> stock = transform.run(false, rows);
        finding = results(stock).equals(right) ? "right" : "wrong";
        if (finding.equals("right")) {
          assertThat(ours).as(what).isEqualTo(stock);
        }
      } catch (Exception e) {
        finding = "fails";
      }
      stocks.merge(finding, 1, Integer::sum);
    }
    System.out.println("Ours is never wrong. Stock: " + stocks);
    assertThat(stocks).containsKey("right");
  }

  private static List<Event> fill(PostgresServer server) throws Exception {
    Random random = new Random(1);
    List<Event> rows = new ArrayList<>();
    for (int id = 0; id < 30; id++) {
      Object[] row = {
        id,
        random.nextInt(15) - 5,
        random.nextInt(8),
        (long) random.nextInt(9),
        (short) random.nextInt(9),
        BigDecimal.valueOf(25L * random.nextInt(40), 2).toString(),
        List.of("ab", "Abc", "abbc", "").get(id % 4),
        random.nextBoolean()
      };
      for (int column = 1; column < row.length; column++) {
        row[column] = random.nextInt(12) == 0 ? null : row[column];
      }
      server.execute(
          Stream.of(row)
              .map(cell -> cell == null ? "NULL" : "'" + cell + "'")
              .collect(Collectors.joining(", ", "INSERT INTO t VALUES (", ")")));
      rows.add(DataChangeEvent.insertEvent(Transform.TABLE, Transform.row(SCHEMA, row)));
    }
    return rows;
  }

  private static List<String> results(List<Event> events) {
    Schema schema = ((CreateTableEvent) events.get(0)).getSchema();
    return events.stream()
        .skip(1)
        .map(event -> Transform.cells(schema, ((DataChangeEvent) event).after()))
        .map(cells -> plain(cells.get(0) + " " + cells.get(1)))
        .toList();
  }

  private static String plain(String result) {
    return result.contains(".") ? result.replaceFirst("\\.?0*$", "") : result;
  }
}
