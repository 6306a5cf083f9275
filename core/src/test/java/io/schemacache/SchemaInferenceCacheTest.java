package io.schemacache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaInferenceCacheTest {
  private static final TableId ORDERS = TableId.tableId("shop", "orders");
  private static final TableId USERS = TableId.tableId("shop", "users");

  private final SchemaInferenceCache<String> cache = SchemaInferenceCache.builder().build();

  @Test
  void theSameOrAnEqualSchemaIsLoadedOnce() {
    Schema schema = shape("a");
    assertThat(
            Stream.of(schema, schema, shape("a"), schema)
                .map(s -> cache.get(ORDERS, s, this::firstColumn)))
        .containsOnly("a");
    assertThat(cache.stats()).hasToString("hits=3, misses=1, evictions=0, invalidations=0, size=1");
  }

  @Test
  void aTableKeepsItsThreeNewestShapesHoweverManyTwinsCome() {
    Stream.of("a", "b", "c", "c", "c", "b", "b", "a")
        .forEach(
            name -> assertThat(cache.get(ORDERS, shape(name), this::firstColumn)).isEqualTo(name));
    assertThat(cache.stats().missCount()).isEqualTo(3);
    Stream.of("d", "a", "b", "c")
        .forEach(
            name -> assertThat(cache.get(ORDERS, shape(name), this::firstColumn)).isEqualTo(name));
    assertThat(cache.stats().missCount()).isEqualTo(5);
  }

  @Test
  void aFailedLoadReachesTheCallerAndCachesNothing() {
    RuntimeException failure = new IllegalStateException();
    assertThatThrownBy(
            () ->
                cache.get(
                    ORDERS,
                    shape("a"),
                    schema -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThatThrownBy(() -> cache.get(ORDERS, shape("a"), schema -> null))
        .hasMessage("The loader returned null for table shop.orders");
    assertThat(cache.stats().size()).isZero();
    assertThat(cache.get(ORDERS, shape("a"), this::firstColumn)).isEqualTo("a");
  }

  @Test
  void aMutableSchemaIsLoadedEveryTime() {
    Schema nested =
        SchemaBuilder.struct()
            .field("a", SchemaBuilder.array(SchemaBuilder.int32()).build())
            .build();
    cache.get(ORDERS, nested, this::firstColumn);
    cache.get(ORDERS, nested, this::firstColumn);
    assertThat(cache.stats()).hasToString("hits=0, misses=2, evictions=0, invalidations=0, size=0");
  }

  @Test
  void invalidationDropsOneTableOrAll() {
    cache.get(ORDERS, shape("a"), this::firstColumn);
    cache.get(USERS, shape("a"), this::firstColumn);
    cache.invalidate(ORDERS);
    cache.invalidate(ORDERS);
    cache.invalidate(TableId.tableId("shop", "USERS"));
    assertThat(cache.stats()).hasToString("hits=0, misses=2, evictions=0, invalidations=1, size=1");
    cache.invalidateAll();
    assertThat(cache.stats()).hasToString("hits=0, misses=2, evictions=0, invalidations=2, size=0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ITEMS", "SHOP.ITEMS", "MAIN.SHOP.ITEMS"})
  void letterCaseIsIgnoredOnRequestInAnyLocale(String id) {
    Locale original = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      SchemaInferenceCache<String> ignoring =
          SchemaInferenceCache.builder().caseInsensitiveTableIds(true).build();
      ignoring.get(TableId.parse(id.toLowerCase(Locale.ROOT)), shape("a"), this::firstColumn);
      ignoring.invalidate(TableId.parse(id));
      assertThat(ignoring.stats().invalidationCount()).isOne();
    } finally {
      Locale.setDefault(original);
    }
  }

  @Test
  void tenThousandTablesAreKeptByDefault() {
    Schema schema = shape("a");
    for (int i = 0; i < 10_500; i++) {
      cache.get(TableId.tableId("t" + i), schema, this::firstColumn);
    }
    assertThat(cache.stats())
        .hasToString("hits=0, misses=10500, evictions=500, invalidations=0, size=10000");
  }

  @Test
  void aBadSizeIsRefusedByNameAndValue() {
    assertThatThrownBy(() -> SchemaInferenceCache.builder().maximumSize(-1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("maximumSize must be at least 1, but was -1");
  }

  @Test
  void concurrentUseNeverGivesAnotherSchemasValue() throws Exception {
    SchemaInferenceCache<String> small = SchemaInferenceCache.builder().maximumSize(2).build();
    List<Schema> schemas = IntStream.range(0, 10).mapToObj(i -> shape("c" + i / 2)).toList();
    List<Callable<Void>> threads =
        IntStream.range(0, 4)
            .<Callable<Void>>mapToObj(
                seed ->
                    () -> {
                      Random random = new Random(seed);
                      for (int i = 0; i < 50_000; i++) {
                        TableId table = TableId.tableId("t" + random.nextInt(3));
                        Schema schema = schemas.get(random.nextInt(schemas.size()));
                        assertThat(small.get(table, schema, s -> table + firstColumn(s)))
                            .isEqualTo(table + firstColumn(schema));
                        switch (random.nextInt(50)) {
                          case 0 -> small.invalidateAll();
                          case 1, 2, 3 -> small.invalidate(table);
                          default -> {}
                        }
                      }
                      return null;
                    })
            .toList();
    ExecutorService pool = Executors.newFixedThreadPool(threads.size());
    try {
      for (Future<Void> thread : pool.invokeAll(threads)) {
        thread.get();
      }
    } finally {
      pool.shutdownNow();
    }
    assertThat(small.stats().hitCount() + small.stats().missCount()).isEqualTo(200_000);
  }

  private String firstColumn(Schema schema) {
    return schema.fields().get(0).name();
  }

  /** The byte[] default gives equal schemas different hash codes. */
  private static Schema shape(String column) {
    return SchemaBuilder.struct()
        .field(column, SchemaBuilder.bytes().defaultValue(new byte[] {1}).build())
        .build();
  }
}
