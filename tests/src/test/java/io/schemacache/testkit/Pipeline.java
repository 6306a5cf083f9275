package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import io.schemacache.testkit.SideBySide.Side;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/**
 * A job of a {@link Rig}: the manual's example pipeline for its database, with a test's changes.
 */
public final class Pipeline {
  /** On the route DECLARED, this goes along with the source's options. */
  public static final String BEHAVIOR = "schema.change.behavior";

  public final Recording recording = Recording.create();

  private final Rig rig;
  private final String type;
  private final Map<String, String> flinkSettings;
  private final Map<String, String> options = new TreeMap<>();
  private boolean cached;
  private String yaml;
  private int parallelism = 1;
  private Soak soak;
  private Api api;
  private String columns;
  private List<Path> lib = List.of();
  private List<String> jarFlag = List.of();

  Pipeline(Rig rig, boolean cached, String database) {
    this.rig = rig;
    this.type = rig.server.type();
    this.cached = cached;
    this.flinkSettings = rig.cluster.clientSettings();
    this.yaml =
        Project.read("docs/examples/" + (type.equals("mysql") ? "pipeline" : type) + ".yaml");
    edit("type: values", "type: recording\n  into: " + recording.name());
    rig.server.sourceOptions(database, cached ? "cached" : "stock").forEach(this::set);
    if (Rig.SHIPS_JARS) {
      connector(Distribution.connectorOf(type));
    }
  }

  /** Switches the source as the manual says to. Stock does not get our options. */
  public Pipeline cached(boolean value) {
    cached = value;
    return this;
  }

  /** Adds a source option, or replaces it. */
  public Pipeline set(String key, String value) {
    unset(key).options.put(key, value);
    return option(key + ": " + (value.matches("\\w[\\w.\\\\*-]*") ? value : "'" + value + "'"));
  }

  public Pipeline slot(String name) {
    return set("slot.name", name);
  }

  /** Adds a line to the source, for the route YAML. */
  public Pipeline option(String line) {
    return edit("\n\nsink:", "\n  " + line + "\n\nsink:");
  }

  /** Changes the file's text, for the route YAML. */
  public Pipeline edit(String from, String to) {
    assertThat(yaml).contains(from);
    yaml = yaml.replace(from, to);
    return this;
  }

  /** Writes the job in SQL, with these columns, or in Java with the JSON deserializer. */
  public Pipeline through(Api way, String sqlColumns) {
    api = way;
    columns = sqlColumns;
    if (type.equals("mysql")) {
      options.putIfAbsent("server-time-zone", "UTC");
      options.put("jdbc.properties.allowPublicKeyRetrieval", "true");
    }
    return this;
  }

  /** Makes this the job of a soak test's round. */
  public Pipeline of(Soak round) {
    soak = round;
    return flink(round.settings())
        .edit("recording\n  into: " + recording.name(), "keyed\n  into: " + round.rows().name())
        .parallelism(Soak.PARALLELISM)
        .set("scan.incremental.snapshot.chunk.size", Integer.toString(Soak.CHUNK_SIZE));
  }

  /** Has the sink get each schema change as the source gives it. */
  public Pipeline evolving() {
    return behavior("evolve");
  }

  public Pipeline behavior(String name) {
    if (Rig.ROUTE == Rig.Route.DECLARED) {
      options.put(BEHAVIOR, name);
    }
    return setting("schema.change.behavior", name);
  }

  /** Sets an option of the file's {@code pipeline} section. */
  public Pipeline setting(String key, String value) {
    yaml = yaml.replaceAll("(?m)^  " + Pattern.quote(key) + ":.*\n", "");
    return edit("\npipeline:\n", "\npipeline:\n  " + key + ": " + value + "\n");
  }

  public Pipeline parallelism(int subtasks) {
    parallelism = subtasks;
    return setting("parallelism", Integer.toString(subtasks));
  }

  /** Adds to Flink's own settings. */
  public Pipeline flink(Map<String, String> settings) {
    flinkSettings.putAll(settings);
    return this;
  }

  /** Takes a source option out. */
  public Pipeline unset(String key) {
    options.remove(key);
    yaml = yaml.replaceAll("(?m)^  " + Pattern.quote(key) + ":.*\n", "");
    return this;
  }

  public Pipeline restartable() {
    flinkSettings.put("restart-strategy.type", "fixed-delay");
    flinkSettings.put("restart-strategy.fixed-delay.attempts", "10");
    return this;
  }

  /**
   * Puts a connector's jar into the CLI's lib folder, beside both of ours, and names it with {@code
   * --jar}.
   */
  public Pipeline connector(Path jar) {
    return jars(jar)
        .lib(
            Project.jar("postgres-adapter", "-shaded"),
            Project.jar("mysql-adapter", "-shaded"),
            jar);
  }

  /** Says what the CLI's lib folder holds. */
  public Pipeline lib(Path... jars) {
    assertThat(Rig.SHIPS_JARS).as("this suite's jars come with each job").isTrue();
    lib = List.of(jars);
    return this;
  }

  /** Says which jars are named with {@code --jar}. */
  public Pipeline jars(Path... jars) {
    jarFlag = Stream.of(jars).flatMap(jar -> Stream.of("--jar", jar.toString())).toList();
    return this;
  }

  public String yaml() {
    return cached
        ? yaml
        : yaml.replace("type: " + type + "-cached", "type: " + type)
            .replaceAll("(?m)^  schema-cache.*\n", "");
  }

  public Job start() throws Exception {
    return restore(null);
  }

  /** Starts from a savepoint, unless that is null, and takes checkpoints once rows have come. */
  public Job restore(String savepoint) throws Exception {
    Job job = submit(savepoint);
    // A checkpoint while stock's splitter is at work can fail the stock job.
    job.checkpointRegularlyOnce(
        () -> !recording.events().stream().allMatch(SchemaChangeEvent.class::isInstance));
    return job;
  }

  /** The same, for a comparison. */
  public Side side(String savepoint) throws Exception {
    return new Side(restore(savepoint), recording);
  }

  /** Starts a job that takes no checkpoint by itself. */
  public Job submit(String savepoint) throws Exception {
    if (Rig.ROUTE == Rig.Route.YAML) {
      List<String> flags = new ArrayList<>(jarFlag);
      flags.addAll(savepoint == null ? List.of() : List.of("--from-savepoint", savepoint));
      return rig.cluster.submit(() -> Cli.run(flinkSettings, rig.folder, yaml(), lib, flags));
    }
    if (api != null) {
      return submitThroughApi(savepoint);
    }
    Source<Event, ?, ?> source = rig.sources.of(cached, options);
    if (soak != null) {
      return soak.submit(rig.cluster, source, savepoint);
    }
    Map<String, String> settings = new HashMap<>(flinkSettings);
    if (savepoint != null) {
      settings.put("execution.state-recovery.path", savepoint);
    }
    return DataStreams.submit(rig.cluster, settings, source, recording);
  }

  private Job submitThroughApi(String savepoint) throws Exception {
    Map<String, String> settings = new HashMap<>(flinkSettings);
    if (savepoint != null) {
      settings.put("execution.savepoint.path", savepoint);
    }
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            org.apache.flink.configuration.Configuration.fromMap(settings));
    env.setParallelism(parallelism);
    DataStream<?> stream = api.read(env, type, cached, options, columns);
    if (soak == null) {
      Api.record(stream, recording.name());
    } else {
      stream.filter(new KeyedSink<>(soak.rows().name())).setParallelism(1);
      if (api == Api.SQL) {
        @SuppressWarnings("unchecked")
        DataStream<Row> changes = (DataStream<Row>) stream;
        soak.totals().follow(env, changes);
      }
    }
    return rig.cluster.submit(env::executeAsync);
  }

  public void awaitChanges(Job job, int count) throws Exception {
    job.await(count + " data changes", () -> recording.changes().size() >= count);
  }
}
