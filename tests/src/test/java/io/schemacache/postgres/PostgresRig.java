package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.DataStreams;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Recording;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SideBySide.Side;
import io.schemacache.testkit.Soak;
import io.schemacache.testkit.StandInPostgresFactory;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;

/**
 * A server, a cluster, and the way by which this suite starts a job. Each test has a database of
 * its own.
 */
final class PostgresRig implements AutoCloseable {
  enum Route {
    /** {@link CachingSource} around the published source. */
    JAVA,
    /**
     * {@code postgres-cached} from the relocated jar, with a stand-in for the {@code postgres}
     * factory.
     */
    FACTORY,
    /**
     * The CLI and the official pipeline connector, with both of our jars and both connectors in
     * lib.
     */
    YAML
  }

  static final Route ROUTE = Route.valueOf(System.getProperty("postgres.route", "JAVA"));

  final PostgresServer postgres;
  final Cluster cluster;
  final Path folder;

  PostgresRig(Path folder, String... serverOptions) throws Exception {
    this.folder = folder;
    this.postgres = new PostgresServer(serverOptions);
    this.cluster = Cluster.withManualCheckpoints(folder.resolve("checkpoints"));
  }

  /** Turns to a new database with {@link SideBySide}'s marks, and runs statements there. */
  void create(String database, String sql) throws Exception {
    postgres.useNew(database);
    postgres.execute(
        SideBySide.createMarks("public") + "; ALTER TABLE zz_mark REPLICA IDENTITY FULL; " + sql);
  }

  /** Starts to describe a job that reads the current database's schema {@code public}. */
  Pipeline pipeline(boolean cached, String slot) {
    return new Pipeline(cached, slot);
  }

  SideBySide sideBySide(Consumer<Pipeline> edit) throws Exception {
    List<Side> sides = new ArrayList<>();
    for (Pipeline pipeline : List.of(pipeline(false, "stock"), pipeline(true, "cached"))) {
      edit.accept(pipeline);
      sides.add(pipeline.start(null));
    }
    return new SideBySide(postgres, "public", sides.get(0), sides.get(1));
  }

  /** Returns the options of a source that reads the current database's schema {@code public}. */
  static Map<String, String> optionsFor(PostgresServer postgres, String slot) {
    return new TreeMap<>(
        Map.of(
            "hostname",
            "127.0.0.1",
            "port",
            Integer.toString(postgres.port()),
            "username",
            DatabaseServer.USER,
            "password",
            DatabaseServer.PASSWORD,
            "tables",
            postgres.database() + ".public.\\.*",
            "decoding.plugin.name",
            "pgoutput",
            "slot.name",
            slot));
  }

  static List<Path> lib(Path connector) {
    return List.of(
        Project.jar("mysql-adapter", "-shaded"),
        Distribution.connectorOf("mysql"),
        Project.jar("postgres-adapter", "-shaded"),
        connector);
  }

  @Override
  public void close() throws IOException {
    cluster.close();
    postgres.close();
  }

  final class Pipeline {
    final Recording recording = Recording.create();
    final Map<String, String> flinkSettings = cluster.clientSettings();
    boolean cached;
    Path connector = ROUTE == Route.YAML ? Distribution.connectorOf("postgres") : null;
    private final Map<String, String> options;
    private Soak soak;

    private Pipeline(boolean cached, String slot) {
      this.cached = cached;
      this.options = optionsFor(postgres, slot);
    }

    /** Makes this the job of a soak test's round. */
    Pipeline of(Soak round) {
      soak = round;
      flinkSettings.putAll(round.settings());
      return this;
    }

    /** Sets an option of the YAML source. Stock does not get ours. */
    Pipeline set(String key, String value) {
      options.put(key, value);
      return this;
    }

    Pipeline restartable() {
      flinkSettings.put("restart-strategy.type", "fixed-delay");
      flinkSettings.put("restart-strategy.fixed-delay.attempts", "10");
      return this;
    }

    /** Starts from a savepoint, unless that is null. */
    Side start(String savepoint) throws Exception {
      Job job = submit(savepoint);
      // A checkpoint while stock's splitter is at work can fail the stock job.
      job.checkpointRegularlyOnce(() -> !recording.changes().isEmpty());
      return new Side(job, recording);
    }

    /** Starts a job that takes no checkpoint by itself. */
    Job submit(String savepoint) throws Exception {
      if (ROUTE == Route.YAML) {
        List<String> flags = new ArrayList<>(List.of("--jar", connector.toString()));
        flags.addAll(savepoint == null ? List.of() : List.of("--from-savepoint", savepoint));
        return cluster.submit(() -> Cli.run(flinkSettings, folder, yaml(), lib(connector), flags));
      }
      Map<String, String> settings = new HashMap<>(flinkSettings);
      if (savepoint != null) {
        settings.put("execution.state-recovery.path", savepoint);
      }
      Source<Event, ?, ?> source =
          ROUTE == Route.FACTORY
              ? fromFactory()
              : cached
                  ? JavaSources.wrapped(stockOptions(), options)
                  : JavaSources.stock(stockOptions());
      return soak == null
          ? DataStreams.submit(cluster, settings, source, recording)
          : soak.submit(cluster, source, savepoint);
    }

    /** Returns the example from the docs, with these options. */
    String yaml() {
      String yaml =
          Project.read("docs/examples/postgres.yaml")
              .replace("postgres-cached", cached ? "postgres-cached" : "postgres")
              .replace("type: values", "type: recording\n  into: " + recording.name());
      if (soak != null) {
        yaml =
            yaml.replace(
                    "recording\n  into: " + recording.name(),
                    "keyed\n  into: " + soak.rows().name())
                .replaceFirst("parallelism: \\d+", "parallelism: " + Soak.PARALLELISM);
      }
      for (Map.Entry<String, String> option : (cached ? options : stockOptions()).entrySet()) {
        yaml =
            yaml.replaceAll("(?m)^  " + Pattern.quote(option.getKey()) + ":.*\n", "")
                .replace(
                    "source:\n",
                    "source:\n  %s: '%s'\n".formatted(option.getKey(), option.getValue()));
      }
      return yaml;
    }

    private Map<String, String> stockOptions() {
      Map<String, String> stock = new TreeMap<>(options);
      stock.keySet().removeIf(key -> key.startsWith("schema-cache."));
      return stock;
    }

    private Source<Event, ?, ?> fromFactory() throws IOException {
      if (!cached) {
        return ((FlinkSourceProvider)
                StandInPostgresFactory.create(stockOptions()).getEventSourceProvider())
            .getSource();
      }
      set("schema-cache.inference-ignores-values", "true");
      Path services = Files.createDirectories(folder.resolve("stand-in/META-INF/services"));
      Files.writeString(
          services.resolve(Factory.class.getName()), StandInPostgresFactory.class.getName());
      try (URLClassLoader loader =
          new URLClassLoader(new URL[] {folder.resolve("stand-in").toUri().toURL()})) {
        DataSourceFactory factory =
            (DataSourceFactory)
                ServiceLoader.load(Factory.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(each -> each.identifier().equals("postgres-cached"))
                    .findFirst()
                    .orElseThrow();
        assertThat(Release.locationOf(factory.getClass()).getPath()).endsWith("-shaded.jar");
        Factory.Context context =
            new FactoryHelper.DefaultContext(
                Configuration.fromMap(options), new Configuration(), loader);
        return ((FlinkSourceProvider) factory.createDataSource(context).getEventSourceProvider())
            .getSource();
      }
    }
  }
}
