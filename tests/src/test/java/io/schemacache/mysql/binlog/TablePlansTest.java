package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import io.schemacache.internal.Fields;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TablePlansTest {
  private static final byte VARCHAR = 15;

  private final TablePlans plans = new TablePlans();

  /** Each pair has one hash code. */
  @Test
  void onlyEqualShapesShareAPlan() {
    byte[] texts = {VARCHAR, VARCHAR};

    assertThat(planOf(texts, 1, 41))
        .isSameAs(planOf(texts.clone(), 1, 41))
        .isNotSameAs(planOf(texts, 2, 10));
    assertThat(planOf(new byte[] {2, 3}, 0, 0)).isNotSameAs(planOf(new byte[] {1, 34}, 0, 0));
  }

  @Test
  void fourMebibytesOfPlansAreKept() throws Exception {
    byte[] types = new byte[1_000];
    Arrays.fill(types, VARCHAR);
    for (int length = 1; length <= 300; length++) {
      planOf(types, Arrays.copyOf(new int[] {length}, types.length));
    }

    assertThat(Fields.read(plans, "plans", Cache.class).estimatedSize()).isEqualTo(228);
  }

  private TablePlan planOf(byte[] types, int... metas) {
    TableMapEventData map = new TableMapEventData();
    map.setColumnTypes(types);
    map.setColumnMetadata(metas);
    return plans.of(map);
  }
}
