package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cli;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Recording;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server, a cluster and the CLI, running the example pipeline from the docs. Neither our jar nor
 * the connector is on the class path: the CLI gets them in its lib folder, the cluster with the
 * job.
 */
final class YamlRig implements AutoCloseable {
  static final Path SHADED = Project.jar("mysql-adapter", "-shaded");
  static final Path PLAIN = Project.jar("mysql-adapter", "");
  static final Path OFFICIAL = Distribution.connectorOf("mysql");

  final MySqlServer mysql;
  private final Cluster cluster;
  private final Path folder;
  private int nextServerId = 6000;

  YamlRig(Path folder, String... serverOptions) throws Exception {
    this.folder = folder;
    this.mysql = new MySqlServer(serverOptions);
    this.cluster = new Cluster(Map.of());
  }

  /** Starts to describe a job that reads every table of one database. */
  Pipeline pipeline(String type, String database) throws IOException {
    return new Pipeline(type, database);
  }

  /** Starts both sources on a database that has {@link SideBySide}'s marks. */
  SideBySide sideBySide(String database, Consumer<Pipeline> edit) throws Exception {
    List<SideBySide.Side> sides = new ArrayList<>();
    for (String type : List.of("mysql", "mysql-cached")) {
      Pipeline pipeline = pipeline("mysql-cached", database);
      edit.accept(pipeline);
      sides.add(new SideBySide.Side(pipeline.type(type).start(), pipeline.recording));
    }
    return new SideBySide(mysql, database, sides.get(0), sides.get(1));
  }

  @Override
  public void close() throws IOException {
    cluster.close();
    mysql.close();
  }

  final class Pipeline {
    final Recording recording = Recording.create();
    private final Map<String, String> flinkSettings = cluster.clientSettings();
    private String yaml = Files.readString(Path.of("../docs/examples/pipeline.yaml"));
    private List<Path> lib = List.of(SHADED, OFFICIAL);
    private List<String> jarFlag = List.of("--jar", OFFICIAL.toString());

    private Pipeline(String type, String database) throws IOException {
      nextServerId += 10;
      edit("port: 3306", "port: " + mysql.port());
      edit("shop.", database + ".");
      edit("5400-5404", nextServerId + "-" + (nextServerId + 4));
      edit("type: values", "type: recording\n  into: " + recording.name());
      type(type);
    }

    Pipeline edit(String from, String to) {
      assertThat(yaml).contains(from);
      yaml = yaml.replace(from, to);
      return this;
    }

    /** Switches the source as the docs say to: stock refuses our options. */
    Pipeline type(String type) {
      yaml = yaml.replaceFirst("(?m)^  type: mysql.*", "  type: " + type);
      if (type.equals("mysql")) {
        yaml = yaml.replaceAll("(?m)^  schema-cache.*\n", "");
      }
      return this;
    }

    Pipeline option(String line) {
      return edit("  hostname:", "  " + line + "\n  hostname:");
    }

    /** Adds a source option, or replaces it. */
    Pipeline set(String key, String value) {
      yaml = yaml.replaceAll("(?m)^  " + Pattern.quote(key) + ":.*\n", "");
      return option(key + ": '" + value + "'");
    }

    String yaml() {
      return yaml;
    }

    Pipeline connector(Path jar) {
      jarFlag = List.of("--jar", jar.toString());
      return lib(SHADED, jar);
    }

    /** Makes this the job of a soak test's round. */
    Pipeline of(Soak soak) {
      flinkSettings.putAll(soak.settings());
      yaml = yaml.replaceFirst("parallelism: \\d+", "parallelism: " + Soak.PARALLELISM);
      return edit("recording\n  into: " + recording.name(), "keyed\n  into: " + soak.rows().name())
          .set("scan.incremental.snapshot.chunk.size", Integer.toString(Soak.CHUNK_SIZE));
    }

    Pipeline restartable() {
      flinkSettings.put("restart-strategy.type", "fixed-delay");
      flinkSettings.put("restart-strategy.fixed-delay.attempts", "5");
      return this;
    }

    Pipeline lib(Path... jars) {
      lib = List.of(jars);
      return this;
    }

    Pipeline withoutJarFlag() {
      jarFlag = List.of();
      return this;
    }

    Cluster.Job start(String... flags) throws Exception {
      return cluster.submit(
          () ->
              Cli.run(
                  flinkSettings,
                  folder,
                  yaml,
                  lib,
                  Stream.concat(jarFlag.stream(), Stream.of(flags)).toList()));
    }

    void awaitChanges(Cluster.Job job, int count) throws Exception {
      job.await(count + " data changes", () -> recording.changes().size() >= count);
    }
  }
}
