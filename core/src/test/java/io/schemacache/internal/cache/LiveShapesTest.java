package io.schemacache.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class LiveShapesTest {
  private final LiveShapes<String> shapes = new LiveShapes<>(TableId.tableId("db", "t"));
  private final ReferenceQueue<Schema> queue = new ReferenceQueue<>();
  private final List<Schema> live =
      IntStream.range(0, 64).mapToObj(LiveShapesTest::schema).toList();

  @Test
  void aReplacedValueNoLongerWeighs() {
    live.forEach(schema -> shapes.put(schema, "old", 1_000, queue));
    long before = shapes.bytes();

    live.forEach(schema -> shapes.put(schema, "new", 10, queue));

    assertThat(shapes.bytes()).isEqualTo(before - 64 * 990);
    assertThat(live).allMatch(schema -> "new".equals(shapes.valueOfSame(schema)));
  }

  @Test
  void eachSchemaAndEachBucketWeighs() {
    long empty = shapes.bytes();

    live.forEach(schema -> shapes.put(schema, "value", 0, queue));

    assertThat(empty).isEqualTo(430);
    assertThat(shapes.bytes() - empty).isEqualTo(64 * 96 + 31 * 8);
  }

  @Test
  void theThreeLatestDistinctValuesAreOfferedToTwins() {
    live.subList(0, 4).forEach(schema -> shapes.put(schema, schema.name(), 0, queue));
    List<Schema> twins = List.of(schema(3), schema(3), schema(3));
    twins.forEach(twin -> shapes.put(twin, shapes.valueOfTwin(twin), 0, queue));

    assertThat(IntStream.range(0, 4).mapToObj(i -> shapes.valueOfTwin(schema(i))))
        .containsExactly(null, "1", "2", "3");
    assertThat(twins).allMatch(twin -> "3".equals(shapes.valueOfSame(twin)));
  }

  private static Schema schema(int number) {
    return SchemaBuilder.struct().name(Integer.toString(number)).build();
  }
}
