package io.schemacache.internal.source.yaml;

import io.schemacache.internal.runtime.Versions;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.source.DataSource;
import org.slf4j.LoggerFactory;

/**
 * Stops a YAML pipeline whose source type an older jar would serve, in place of this one.
 *
 * <p>No other class of this jar runs then. But Flink CDC asks every factory for its identifier, so
 * this one names both jars and claims that type too, which Flink CDC refuses. It never throws:
 * pipelines of other types must go on.
 */
public final class VersionGuard implements DataSourceFactory {
  private static final String UNUSED = "schema-cache-version-guard";

  @Override
  public String identifier() {
    try {
      ClassLoader loader = VersionGuard.class.getClassLoader();
      Map<String, String> jars = Versions.byJar(loader);
      Optional<String> conflict = Versions.conflict(jars);
      if (conflict.isPresent()) {
        for (Factory factory : ServiceLoader.load(Factory.class, loader)) {
          String jar =
              factory.getClass().getProtectionDomain().getCodeSource().getLocation().toString();
          if (!jars.getOrDefault(jar, Versions.CURRENT).equals(Versions.CURRENT)
              && !factory.getClass().getSimpleName().equals(getClass().getSimpleName())) {
            System.err.println(
                conflict.get()); // The CLI's log is a file, which the user is not reading.
            return factory.identifier();
          }
        }
      }
    } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
      LoggerFactory.getLogger(VersionGuard.class)
          .warn("Schema Cache cannot compare the versions of its jars", e);
    }
    return UNUSED;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Collections.emptySet();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Collections.emptySet();
  }

  @Override
  public DataSource createDataSource(Context context) {
    throw new IllegalArgumentException(UNUSED + " is no source type");
  }
}
