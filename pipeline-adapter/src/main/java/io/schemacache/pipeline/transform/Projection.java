package io.schemacache.pipeline.transform;

import io.schemacache.internal.plan.Plan;
import io.schemacache.internal.row.ConvertedValueWriter;
import io.schemacache.internal.row.Extent;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.row.RowView;
import io.schemacache.internal.row.Slots;
import io.schemacache.internal.row.StockWriter;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of one schema from those of another. A column is copied as bytes, or is given as a
 * value.
 */
final class Projection extends Plan {
  /** The source of a column whose value comes with each row. */
  static final int GIVEN = -1;

  final Schema to;
  final int[] sources;
  final Extent[] extents;
  final boolean keepsTheRow;
  private final DataType[] types;

  /** Whether a {@link Projector} has seen it. */
  boolean used;

  /** Takes the column that each one is copied from, or {@link #GIVEN}. */
  Projection(Schema from, Schema to, int[] sources) {
    this.to = to;
    this.sources = sources;
    this.types = to.getColumnDataTypes().toArray(new DataType[0]);
    this.extents = Stream.of(types).map(Extent::of).toArray(Extent[]::new);
    this.keepsTheRow = Arrays.equals(sources, IntStream.range(0, from.getColumnCount()).toArray());
  }

  /** Takes the given values by their columns, as Flink CDC's writer takes them. */
  RecordData write(
      RecordData source, @Nullable Object[] given, RowBuffer out, ConvertedValueWriter values) {
    RowView row = new RowView(source);
    out.forget();
    out.start(sources.length);
    for (int i = 0; i < sources.length; i++) {
      int column = sources[i];
      if (column != GIVEN) {
        out.setSlot(
            i,
            row.isNull(column)
                ? out.markNull(i)
                : out.repeat(extents[i], row.bytes, row.slot(column)));
      } else {
        Object value = given[i];
        out.setSlot(
            i,
            value == null
                ? out.markNull(i)
                : Slots.isBoxed(value)
                    ? Slots.ofBoxed(value)
                    : values.append(out, value, types[i]));
      }
    }
    return out.finishRecord(sources.length);
  }

  /** The same, with Flink CDC's own getters and writer. */
  RecordData writeAsStock(RecordData source, @Nullable Object[] given) {
    StockWriter out = new StockWriter(sources.length);
    for (int i = 0; i < sources.length; i++) {
      out.write(
          i,
          types[i],
          sources[i] == GIVEN
              ? given[i]
              : RecordData.createFieldGetter(types[i].nullable(), sources[i])
                  .getFieldOrNull(source));
    }
    return out.finish();
  }

  /** The schemas are stock's. */
  @Override
  public long bytes() {
    return 100 + 12L * sources.length;
  }
}
