package io.schemacache.internal.output.event.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.mysql.DeserializerStats;
import io.schemacache.testkit.Differential;
import io.schemacache.testkit.RandomTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Random tables and streams, against stock. For the long mode, raise {@code jqwik.tries.default}.
 */
class RandomRowsContractTest {
  private long served;
  private long handedOver;

  @AfterProperty
  void mostRecordsTookTheFastPath() {
    System.out.printf(
        "%,d records compared, %,d of them on the fast path%n", served + handedOver, served);
    assertThat(served).isGreaterThan(handedOver);
  }

  @Property(seed = "1")
  void interleavedTablesShapesAndDdlActAsInStock(
      @ForAll Random random,
      @ForAll Differential.Cache cache,
      @ForAll DebeziumChangelogMode mode,
      @ForAll boolean collector,
      @ForAll @IntRange(min = 1, max = 40) int maxWidth)
      throws Exception {
    List<Supplier<RandomTable>> shapes = new ArrayList<>();
    for (int i = 1 + random.nextInt(8); i > 0; i--) {
      String name = List.of("a", "A", "b").get(random.nextInt(3));
      long seed = random.nextLong();
      int width = 1 + random.nextInt(maxWidth);
      boolean odd = random.nextInt(5) == 0;
      shapes.add(() -> new RandomTable(name, seed, width, odd));
    }
    List<RandomTable> live =
        shapes.stream().map(Supplier::get).collect(Collectors.toCollection(ArrayList::new));
    List<SourceRecord> records = new ArrayList<>();
    for (int i = cache == Differential.Cache.COLD ? 5 : 100; i > 0; i--) {
      int shape = random.nextInt(shapes.size());
      switch (random.nextInt(30)) {
        case 0 -> records.add(live.get(shape).alter());
        case 1 -> live.set(shape, shapes.get(shape).get());
        default -> records.add(live.get(shape).change(random));
      }
    }
    count(Differential.ofStock().run(records, cache, mode, collector));
  }

  @Property(seed = "2", tries = 40, edgeCases = EdgeCasesMode.FIRST)
  void tablesUpToMySqlsWidthActAsInStock(@ForAll Random random, @ForAll("widths") int width)
      throws Exception {
    RandomTable table = new RandomTable("t", random.nextLong(), width, false);
    count(
        Differential.ofStock()
            .run(
                List.of(table.change(random), table.change(random)),
                Differential.Cache.WARM,
                DebeziumChangelogMode.ALL,
                false));
  }

  /** The null bits take another word after 56 and after 120 columns. */
  @Provide
  Arbitrary<Integer> widths() {
    return Arbitraries.integers()
        .between(1, 1017)
        .withDistribution(net.jqwik.api.RandomDistribution.uniform())
        .edgeCases(edges -> edges.add(56, 57, 120, 121));
  }

  private void count(DeserializerStats stats) {
    served += stats.fastPathCount();
    handedOver += stats.handOverCount();
  }
}
