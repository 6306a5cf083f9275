package io.schemacache.pipeline.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.runtime.operators.schema.common.SchemaDerivator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The schema operator's coercion, beside stock's. */
class CoercionsTest {
  private static final Schema SOURCE =
      Schema.newBuilder()
          .physicalColumn("id", DataTypes.INT().notNull())
          .physicalColumn("name", DataTypes.VARCHAR(20))
          .physicalColumn("price", DataTypes.DECIMAL(20, 2))
          .physicalColumn("seen", DataTypes.TIMESTAMP(3))
          .primaryKey("id")
          .build();
  private static final DataChangeEvent CHANGE =
      DataChangeEvent.updateEvent(
          Transform.TABLE,
          Transform.row(SOURCE, 1, null, null, null),
          Transform.row(SOURCE, 1, "more than a word", "123456.78", "2024-01-02T03:04:05"));

  static Stream<Schema> sinks() {
    return Stream.of(
        SOURCE.copy(SOURCE.getColumns()),
        Schema.newBuilder()
            .physicalColumn("gone", DataTypes.STRING())
            .physicalColumn("seen", DataTypes.TIMESTAMP(6))
            .physicalColumn("name", DataTypes.STRING())
            .physicalColumn("id", DataTypes.INT())
            .build(),
        Schema.newBuilder()
            .physicalColumn("id", DataTypes.BIGINT())
            .physicalColumn("price", DataTypes.DECIMAL(30, 4))
            .physicalColumn("seen", DataTypes.STRING())
            .build());
  }

  @ParameterizedTest
  @MethodSource("sinks")
  void aRowHasStocksBytes(Schema sink) throws Exception {
    assertThat(coerce(CHANGE, SOURCE, sink, false))
        .isEqualTo(
            new SchemaDerivator().coerceDataRecord("UTC", CHANGE, SOURCE, sink).orElseThrow());
  }

  @Test
  @Tag("coercion")
  void aValueThatTheSinkCannotTakeStopsTheJobUnlessTheUserToleratesThat() throws Exception {
    Schema sink =
        Schema.newBuilder()
            .physicalColumn("id", DataTypes.INT())
            .physicalColumn("name", DataTypes.INT())
            .build();

    assertThatThrownBy(() -> coerce(CHANGE, SOURCE, sink, false))
        .isInstanceOf(Stop.class)
        .hasMessageContainingAll("Column name of table shop.t", "try_evolve")
        .hasMessageNotContaining("word");
    assertThat(Transform.cells(sink, coerce(CHANGE, SOURCE, sink, true).after()))
        .containsExactly(1, null);
  }

  @Test
  void aRenamedKeyIsFilledAfterARestoreToo() throws Exception {
    Schema restored =
        Schema.newBuilder()
            .physicalColumn("uid", DataTypes.INT().notNull())
            .primaryKey("uid")
            .build();
    Schema sink =
        Schema.newBuilder()
            .physicalColumn("id", DataTypes.INT())
            .physicalColumn("uid", DataTypes.INT())
            .primaryKey("id")
            .build();

    assertThat(
            Transform.cells(
                sink,
                coerce(
                        DataChangeEvent.insertEvent(Transform.TABLE, Transform.row(restored, 7)),
                        restored,
                        sink,
                        false)
                    .after()))
        .containsExactly(7, 7);
  }

  private static DataChangeEvent coerce(
      DataChangeEvent change, Schema from, Schema to, boolean toleratesLosses) throws Exception {
    Coercions coercions = new Coercions(CacheOptions.DEFAULTS.withVerifyEvery(1), toleratesLosses);
    coercions.see(change);
    DataChangeEvent coerced = coercions.coerceDataRecord("UTC", change, from, to).orElseThrow();
    assertThat(coercions.projector.handedOverTables()).isEmpty();
    return coerced;
  }
}
