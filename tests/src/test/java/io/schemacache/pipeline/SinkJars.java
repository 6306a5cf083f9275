package io.schemacache.pipeline;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Trap;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a user puts into the CLI's lib folder for a sink type of ours. */
final class SinkJars {
  static final Path OURS = Project.jar("pipeline-adapter", "-shaded");

  private SinkJars() {}

  /** Returns a loader of our jar and the sink's connector, with no source's. */
  static ClassLoader loaderOf(String type) throws Exception {
    return new URLClassLoader(
        new URL[] {OURS.toUri().toURL(), Distribution.connectorOf(type).toUri().toURL()},
        SinkJars.class.getClassLoader());
  }

  /**
   * Returns a pipeline from the rig's database into a sink, with no {@code --jar}. The sink's first
   * line has stock's type.
   */
  static Pipeline pipeline(Rig rig, boolean cachedSource, boolean cachedSink, List<String> sink) {
    Pipeline pipeline = rig.pipeline(cachedSource);
    List<String> lines = new ArrayList<>(sink);
    if (cachedSink) {
      lines.set(0, sink.get(0) + "-cached\n  schema-cache.verify-every: 1");
    }
    pipeline
        .edit("type: recording\n  into: " + pipeline.recording.name(), String.join("\n  ", lines))
        .lib(
            OURS,
            Project.jar(rig.server.type() + "-adapter", "-shaded"),
            Distribution.connectorOf(rig.server.type()),
            Distribution.connectorOf(sink.get(0).replace("type: ", "")));
    return cachedSink || !cachedSource ? pipeline.jars() : pipeline;
  }

  /**
   * Has a pipeline fail at a row of {@code t (id, n)} where the product of the two is a value of
   * {@link Trap}'s.
   */
  static Pipeline trapped(Rig rig, List<String> sink) {
    return pipeline(rig, true, true, sink)
        .setting("user-defined-function", Trap.DECLARATION)
        .edit(
            "\npipeline:\n",
            "\ntransform:\n  - source-table: \\.*.t\n    projection: \\*, trap(id * n) AS seen\n\npipeline:\n")
        .restartable()
        .flink(Map.of("execution.checkpointing.interval", "500 ms"));
  }
}
