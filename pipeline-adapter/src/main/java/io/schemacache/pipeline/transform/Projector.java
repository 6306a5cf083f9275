package io.schemacache.pipeline.transform;

import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.row.ConvertedValueWriter;
import io.schemacache.internal.row.RowBuffer;
import io.schemacache.internal.row.RowDifference;
import io.schemacache.internal.row.RowView;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.pipeline.stage.PipelineStage;
import io.schemacache.pipeline.stage.TablePlans;
import java.util.Optional;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Runs an operator's {@link Projection}s. A row that it hands over has the same values, so it is
 * right either way.
 */
final class Projector extends PipelineStage<Projector.Image, Projection, RecordData> {
  static final @Nullable Object[] NONE_GIVEN = {};

  /** One row on its way. */
  static final class Image {
    final TableId table;
    final Projection projection;
    final RecordData row;
    final @Nullable Object[] given;

    Image(TableId table, Projection projection, RecordData row, @Nullable Object[] given) {
      this.table = table;
      this.projection = projection;
      this.row = row;
      this.given = given;
    }
  }

  private final RowBuffer out = new RowBuffer();
  private final ConvertedValueWriter values = new ConvertedValueWriter();

  Projector(CacheOptions options, String name, TablePlans<?> store) {
    super(options, name, store);
  }

  RecordData project(
      TableId table, Projection projection, RecordData row, @Nullable Object[] given) {
    try {
      RecordData planned = tryPlan(new Image(table, projection, row, given));
      return planned != null ? planned : projection.writeAsStock(row, given);
    } catch (Exception stocks) {
      throw Failures.rethrow(stocks);
    }
  }

  @Override
  protected Object tableOf(Image image) {
    return image.table;
  }

  @Override
  protected @Nullable Projection find(Image image) {
    return image.projection.used ? image.projection : null;
  }

  @Override
  protected Projection plan(Image image) {
    image.projection.used = true;
    return image.projection;
  }

  @Override
  protected RecordData run(Projection plan, Image image, boolean compared) {
    return plan.keepsTheRow ? image.row : plan.write(image.row, image.given, out, values);
  }

  @Override
  protected long sizeOf(RecordData row) {
    return RowView.sizeOf(row);
  }

  @Override
  protected RecordData byStock(Image image, boolean sampled) {
    return image.projection.keepsTheRow
        ? image.row
        : image.projection.writeAsStock(image.row, image.given);
  }

  @Override
  protected Optional<String> difference(Image image, RecordData ours, RecordData stocks) {
    return ours.equals(stocks)
        ? Optional.empty()
        : Optional.of(
            RowDifference.column(image.projection.to.toRowDataType(), stocks, ours)
                .map(name -> "column " + name)
                .orElse("outside the columns"));
  }
}
