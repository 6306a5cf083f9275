package io.schemacache.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Repeated measurements of one figure. */
final class Samples {
  private final double[] sorted;

  private Samples(double[] sorted) {
    this.sorted = sorted;
  }

  static <T> Samples of(List<T> runs, ToDoubleFunction<T> figure) {
    return new Samples(runs.stream().mapToDouble(figure).sorted().toArray());
  }

  double median() {
    return sorted[sorted.length / 2];
  }

  double min() {
    return sorted[0];
  }

  double max() {
    return sorted[sorted.length - 1];
  }
}
