package io.schemacache.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.internal.cache.SchemaEntries.Shape;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class SchemaEntriesTest {
  private final SchemaEntries<String> shapes = new SchemaEntries<>();
  private final ReferenceQueue<Schema> queue = new ReferenceQueue<>();
  private final List<Schema> live =
      IntStream.range(0, 64).mapToObj(SchemaEntriesTest::schema).toList();

  @Test
  void aReplacedValueNoLongerWeighs() {
    live.forEach(schema -> add(schema, "old", 1_000));
    assertThat(shapes.weight()).isEqualTo(64_000);
    live.forEach(schema -> add(schema, "new", 10));
    assertThat(shapes.weight()).isEqualTo(640);
    assertThat(live).allMatch(schema -> "new".equals(shapes.same(schema).value));
  }

  @Test
  void theThreeLatestDistinctValuesAreOfferedToTwins() {
    live.subList(0, 4).forEach(schema -> add(schema, schema.name(), 0));
    List<Schema> twins = List.of(schema(3), schema(3), schema(3));
    twins.forEach(twin -> add(twin, shapes.twinOf(twin).value, 0));
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(i -> shapes.twinOf(schema(i)))
                .map(shape -> shape == null ? null : shape.value))
        .containsExactly(null, "1", "2", "3");
    assertThat(twins).allMatch(twin -> "3".equals(shapes.same(twin).value));
  }

  private void add(Schema schema, String value, int weight) {
    shapes.add(
        schema,
        new Shape<>(shapes, TableId.tableId("t"), schema, value, weight, queue),
        shapes.twinOf(schema));
  }

  private static Schema schema(int number) {
    return SchemaBuilder.struct().name(Integer.toString(number)).build();
  }
}
