package io.schemacache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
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
import org.apache.flink.util.InstantiationUtil;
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
  void withWeakSchemasEveryLiveShardOfATableHits() throws Exception {
    SchemaInferenceCache<String> weak =
        InstantiationUtil.clone(SchemaInferenceCache.builder().weakSchemas(true).<String>build());
    List<Schema> shards = Stream.of("a", "b", "c", "d").map(name -> shape(name)).toList();
    for (int i = 0; i < 400; i++) {
      Schema shard = shards.get(i % 4);
      assertThat(weak.get(ORDERS, shard, this::firstColumn)).isEqualTo(firstColumn(shard));
    }
    assertThat(weak.stats().hitCount()).isEqualTo(396);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSchemaIsKeptAliveUnlessSchemasAreWeak(boolean weak) {
    SchemaInferenceCache<String> built = SchemaInferenceCache.builder().weakSchemas(weak).build();
    Schema large = SchemaBuilder.struct().doc("x".repeat(2 << 20)).build();
    WeakReference<Schema> reference = new WeakReference<>(large);
    built.put(ORDERS, large, "value");
    large = null;
    System.gc();
    assertThat(reference.refersTo(null)).isEqualTo(weak);
    assertThat(built.stats().missCount()).isZero();
  }

  @Test
  void putReplacesTheValueOfAnEqualSchema() {
    Schema first = shape("a");
    cache.put(ORDERS, first, "old");
    cache.put(ORDERS, shape("a"), "new");
    assertThat(cache.get(ORDERS, first, this::firstColumn)).isEqualTo("new");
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
    assertThat(cache.get(ORDERS, nested, this::firstColumn)).isEqualTo("a");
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

  @Test
  void aMutablePartAnywhereKeepsASchemaOut() {
    Schema built = Schema.INT32_SCHEMA;
    for (Schema column :
        List.of(
            SchemaBuilder.map(SchemaBuilder.int32(), built).build(),
            SchemaBuilder.map(built, SchemaBuilder.int32()).build(),
            SchemaBuilder.int32())) {
      cache.get(
          ORDERS,
          SchemaBuilder.struct().field("a", built).field("b", column).build(),
          this::firstColumn);
    }
    assertThat(cache.stats().size()).isZero();
    cache.get(
        ORDERS,
        SchemaBuilder.struct()
            .field("a", SchemaBuilder.map(built, SchemaBuilder.array(built).build()).build())
            .build(),
        this::firstColumn);
    assertThat(cache.stats().size()).isOne();
  }

  @Test
  void getIfPresentFindsATwinAndLoadsNothing() {
    assertThat(cache.stats().hitRate()).isOne();
    assertThat(cache.getIfPresent(ORDERS, shape("a"))).isNull();
    cache.get(ORDERS, shape("a"), this::firstColumn);
    assertThat(cache.getIfPresent(ORDERS, shape("a"))).isEqualTo("a");
    assertThat(cache.getIfPresent(ORDERS, shape("b"))).isNull();
    assertThat(cache.stats()).hasToString("hits=1, misses=3, evictions=0, invalidations=0, size=1");
    assertThat(cache.stats().hitRate()).isEqualTo(0.25);
  }

  @Test
  void loadTimeCountsLoadsAlone() {
    long start = System.nanoTime();
    cache.get(ORDERS, shape("a"), this::firstColumn);
    long loaded = cache.stats().totalLoadTime();
    assertThat(loaded).isBetween(1L, System.nanoTime() - start);
    cache.get(ORDERS, shape("a"), this::firstColumn);
    assertThat(cache.stats().totalLoadTime()).isEqualTo(loaded);
  }

  @Test
  void aSerializedCopyKeepsTheSettingsAndNoEntries() throws Exception {
    SchemaInferenceCache<Object> original =
        SchemaInferenceCache.builder().maximumSize(1).caseInsensitiveTableIds(true).build();
    original.get(ORDERS, shape("a"), schema -> new Object());
    SchemaInferenceCache<Object> copy = InstantiationUtil.clone(original);
    Stream.of("shop.orders", "SHOP.Orders", "shop.users")
        .forEach(id -> copy.get(TableId.parse(id), shape("a"), this::firstColumn));
    assertThat(copy.stats()).hasToString("hits=1, misses=2, evictions=1, invalidations=0, size=1");
  }

  @Test
  void aWeightBoundsTheValuesOfAllShapesAndTravels() throws Exception {
    SchemaInferenceCache<String> weighted =
        InstantiationUtil.clone(
            SchemaInferenceCache.builder()
                .<String>buildWeighted(10, (schema, value) -> value.length()));
    Stream.of("1234", "123456", "1234")
        .forEach(name -> weighted.get(ORDERS, shape(name), this::firstColumn));
    assertThat(weighted.stats())
        .hasToString("hits=1, misses=2, evictions=0, invalidations=0, size=1");
    weighted.get(USERS, shape("1"), this::firstColumn);
    assertThat(weighted.stats().evictionCount()).isOne();
  }

  @Test
  void aBadWeightIsRefused() {
    assertThatThrownBy(() -> SchemaInferenceCache.builder().buildWeighted(0, (schema, value) -> 1))
        .hasMessage("maximumWeight must be at least 1, but was 0");
    assertThatThrownBy(
            () ->
                SchemaInferenceCache.builder()
                    .maximumSize(1)
                    .buildWeighted(1, (schema, value) -> 1))
        .hasMessage("maximumSize cannot be combined with a maximum weight");
    assertThatThrownBy(
            () ->
                SchemaInferenceCache.builder()
                    .buildWeighted(1, (schema, value) -> -1)
                    .get(ORDERS, shape("a"), this::firstColumn))
        .hasMessage("A weight must be at least 0, but was -1");
  }

  @Test
  void aLoaderThatReentersIsToldSo() {
    for (Runnable call :
        List.<Runnable>of(
            () -> cache.get(USERS, shape("b"), this::firstColumn),
            () -> cache.invalidate(ORDERS),
            cache::invalidateAll)) {
      assertThatThrownBy(
              () ->
                  cache.get(
                      ORDERS,
                      shape("a"),
                      schema -> {
                        call.run();
                        return "";
                      }))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageStartingWith("A loader re-entered its own SchemaInferenceCache");
    }
    assertThat(cache.get(ORDERS, shape("a"), this::firstColumn)).isEqualTo("a");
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
