package io.schemacache.internal.source.yaml;

import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.flink.cdc.common.factories.Factory;

/** Finds the official factory that a YAML type of ours stands in front of. */
public final class StockFactories {
  private StockFactories() {}

  public static <F extends Factory> Optional<F> find(
      Class<F> kind, String type, ClassLoader loader) {
    for (Factory factory : ServiceLoader.load(Factory.class, loader)) {
      if (kind.isInstance(factory) && factory.identifier().equals(type)) {
        return Optional.of(kind.cast(factory));
      }
    }
    return Optional.empty();
  }
}
