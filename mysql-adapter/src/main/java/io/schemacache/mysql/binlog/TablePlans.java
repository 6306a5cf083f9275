package io.schemacache.mysql.binlog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The plan of each table map, kept by its column types. So shards share a plan, and a table keeps
 * its plan when the server gives it another id. For the binlog thread.
 */
final class TablePlans {
  /** This cache's part of a source subtask's 64 MiB. */
  private static final long MAXIMUM_BYTES = 4L << 20;

  private final Cache<Shape, TablePlan> plans =
      Caffeine.newBuilder()
          .maximumWeight(MAXIMUM_BYTES)
          .<Shape, TablePlan>weigher((shape, plan) -> 320 + 18 * plan.kinds.length)
          .executor(Runnable::run)
          .build();

  TablePlan of(TableMapEventData map) {
    return plans.get(new Shape(map), shape -> new TablePlan(shape.types, shape.metas));
  }

  private static final class Shape {
    final byte[] types;
    final int[] metas;

    Shape(TableMapEventData map) {
      this.types = map.getColumnTypes();
      this.metas = map.getColumnMetadata();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Shape
          && Arrays.equals(types, ((Shape) other).types)
          && Arrays.equals(metas, ((Shape) other).metas);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(types) + Arrays.hashCode(metas);
    }
  }
}
