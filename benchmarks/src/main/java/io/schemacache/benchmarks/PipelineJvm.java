package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.flink.util.FileUtils;

/** A JVM that runs one source's pipelines, one after another, so that its code is compiled once. */
final class PipelineJvm implements AutoCloseable {
  /** A real sink's count includes the table's creation, and the flush that comes with it. */
  private static final int SCHEMA_EVENTS = 2;

  private final Path folder = Files.createTempDirectory("schema-cache-pipeline");
  private final Way way;
  private final Process process;
  private final BufferedReader replies;

  /** Starts on the configured distribution, with the connectors that a workload needs. */
  PipelineJvm(Workload workload) throws Exception {
    this(workload, Way.YAML, Project.ROOT);
  }

  /** The same, for any way, and with the adapter that a checkout has built. */
  PipelineJvm(Workload workload, Way way, Path checkout) throws Exception {
    this.way = way;
    List<Path> classPath = new ArrayList<>(way.classPath(workload.type()));
    String adapter = workload.type() + "-adapter";
    Collections.replaceAll(
        classPath, Project.jar(adapter, "-shaded"), Project.jarIn(checkout, adapter, "-shaded"));
    workload.connectors().stream().skip(1).map(Distribution::connectorOf).forEach(classPath::add);
    if (workload.connectors().contains("kafka")) {
      classPath.addAll(Distribution.configured().release().resolve("json"));
    }
    if (workload.connectors().contains("paimon")) {
      classPath.addAll(Distribution.configured().release().resolve("hadoop,table"));
    }
    if (workload.hasRealSink()) {
      classPath.add(Project.jarIn(checkout, "pipeline-adapter", "-shaded"));
    }
    classPath.add(Project.jar("benchmarks", "-shaded"));
    process =
        new ProcessBuilder(
                Programs.java(
                    List.of("-Xms2g", "-Xmx2g", "-XX:+UseG1GC"),
                    classPath,
                    PipelineRun.class.getName(),
                    List.of(folder.toString(), way.name())))
            .redirectError(folder.resolve("log").toFile())
            .start();
    replies = process.inputReader(UTF_8);
  }

  /** Drains a workload, and returns the figures {@code rate}, {@code cpu} and {@code threads}. */
  Properties drain(
      Workload workload,
      DatabaseServer server,
      SinkServer sink,
      SourceSetup setup,
      PipelineBenchmark.Effort effort)
      throws Exception {
    boolean planned = setup.equals(SourceSetup.CACHED) && workload.readsLog();
    String log = workload.type().equals("mysql") ? "binlog" : "pgoutput";
    String proof =
        setup.typeSuffix().isEmpty()
            ? "-"
            : planned ? log + ".decodedRowCount" : way == Way.OWN ? "-" : "fastPathCount";
    String command = "drain " + workload + " " + effort + " " + proof;
    for (int attempt = 0; attempt < PipelineRun.ATTEMPTS; attempt++) {
      long before = sink.received().orElse(0);
      Properties figures =
          run(
              workload.pipeline(server, setup, sink),
              command + " " + attempt + " " + server.pid() + " " + sink.pid());
      if (!figures.isEmpty()) {
        long received = sink.received().orElse(Long.MAX_VALUE) - before;
        long counted = Long.parseLong(figures.getProperty("rows")) / workload.rowsPerKeptRow();
        if (received
            < counted - (long) SCHEMA_EVENTS * (workload == Workload.DORIS_TABLES ? 1_000 : 1)) {
          throw new IllegalStateException(
              "The sink's server received " + received + " rows of " + counted);
        }
        return figures;
      }
    }
    throw new IllegalStateException("The last attempt gave no figures");
  }

  /** Commits single rows, and returns the figures {@code latency} and {@code idle}. */
  Properties idle(DatabaseServer server, SourceSetup setup) throws Exception {
    return run(
        Workload.UPDATES.pipeline(server, setup, SinkServer.COUNTING),
        "idle " + Workload.UPDATES + " " + server.port());
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    FileUtils.deleteDirectory(folder.toFile());
  }

  /** Has the JVM run a pipeline, with one of {@link PipelineRun}'s commands. */
  Properties run(String yaml, String command) throws IOException {
    Files.writeString(folder.resolve("pipeline.yaml"), yaml);
    process.outputWriter(UTF_8).append(command).append('\n').flush();
    for (String line = ""; !PipelineRun.DONE.equals(line); line = replies.readLine()) {
      if (line == null) {
        String log = Files.readString(folder.resolve("log"));
        throw new IllegalStateException(
            "The pipeline failed:\n" + log.substring(Math.max(0, log.length() - 10_000)));
      }
    }
    Properties figures = new Properties();
    figures.load(new StringReader(Files.readString(folder.resolve("figures"))));
    return figures;
  }
}
