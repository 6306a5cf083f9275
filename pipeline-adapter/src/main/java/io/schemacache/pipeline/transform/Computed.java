package io.schemacache.pipeline.transform;

import io.schemacache.pipeline.expression.Formula;
import io.schemacache.pipeline.expression.Inputs;
import io.schemacache.pipeline.expression.Numbers;
import io.schemacache.pipeline.expression.StockLanguage;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.jspecify.annotations.Nullable;

/**
 * A column that a rule computes. It is computed once for an image, though the filter may read it
 * too.
 */
final class Computed {
  final int place;
  final DataType type;
  private final Formula formula;
  private final StockLanguage language;
  private @Nullable Inputs latest;
  private @Nullable Object value;

  Computed(int place, Formula formula, DataType type, StockLanguage language) {
    this.place = place;
    this.formula = formula;
    this.type = type;
    this.language = language;
  }

  @Nullable Object inJava(Inputs inputs) {
    if (inputs != latest) {
      value = formula.of(inputs);
      latest = inputs;
    }
    return value;
  }

  /** Returns the value in the column's type, as Flink CDC's writer takes it. */
  @Nullable Object inRow(Inputs inputs) {
    Object result = inJava(inputs);
    forget();
    try {
      return result == null
          ? null
          : Numbers.isNumber(result) && type.is(DataTypeFamily.NUMERIC)
              ? Numbers.fit(result, type, formula.divides)
              : language.toInternal(result, type);
    } catch (RuntimeException e) {
      throw formula.failure(e);
    }
  }

  /** Lets go of the image, which may be large. */
  void forget() {
    latest = null;
    value = null;
  }
}
