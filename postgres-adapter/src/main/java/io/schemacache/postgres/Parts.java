package io.schemacache.postgres;

import io.schemacache.internal.Fields;
import io.schemacache.internal.event.Decorator;
import io.schemacache.internal.event.FastPath;
import io.schemacache.internal.event.Options;
import io.schemacache.internal.source.ReaderDecoration;
import io.schemacache.postgres.catalog.Catalog;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.MetricGroup;

/**
 * What this adapter adds to one reader or enumerator. It links to the connector only inside its
 * guards.
 */
final class Parts implements ReaderDecoration.Extension {
  final Catalog catalog;

  /** Hooks into a source, by its own options or those of a decorator that it was built with. */
  Parts(Object source, Options ofSource) {
    Options options = ofSource;
    Throwable failure = null;
    try {
      options =
          Decorator.optionsOf(Fields.read(source, "deserializationSchema", Object.class), ofSource);
    } catch (ReflectiveOperationException e) {
      failure = e;
    }
    this.catalog = new Catalog(ofSource.enabled() && options.isOn(Catalog.NAME));
    try {
      if (failure == null && catalog.isOn()) {
        HookedDialect.install(source, this);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      failure = e;
    }
    if (failure != null) {
      catalog.cannotHook(failure);
    }
  }

  Parts register(MetricGroup metrics) {
    catalog.register(metrics);
    return this;
  }

  @Override
  public Optional<String> install(SourceReader<?, ?> reader, FastPath fastPath) {
    return Optional.of(
        catalog.isOn()
            ? "Each table's schema is read alone."
            : "The catalog is read as stock reads it.");
  }
}
