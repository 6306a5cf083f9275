package io.schemacache.testkit;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import io.schemacache.testkit.SideBySide.Side;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.util.function.RunnableWithException;

/** A server of either database, the cluster, and the way by which this suite starts a job. */
public final class Rig {
  /** How a job gets its source. {@code Suite} sets it. */
  public enum Route {
    /** {@code CachingSource} around the published source. */
    JAVA,
    /** Our YAML type from the relocated jar, with a stand-in for stock's factory. */
    FACTORY,
    /** The same, with a stand-in that declares its tables, and is described as the official one. */
    DECLARED,
    /** The CLI and the official pipeline connector. */
    YAML
  }

  /** Makes the source of a job that does not come from the CLI. */
  public interface Sources {
    Source<Event, ?, ?> of(boolean cached, Map<String, String> options) throws Exception;
  }

  public static final Route ROUTE = Route.valueOf(System.getProperty("route", "JAVA"));

  /**
   * Whether our jar and the connector come with each job, as on a session cluster. Otherwise they
   * are on the class path, as in application mode, and are loaded only once.
   */
  public static final boolean SHIPS_JARS =
      Rig.class.getResource("/io/schemacache/CacheStats.class") == null;

  public final DatabaseServer server;
  public final Cluster cluster = Shared.cluster();
  public final Path folder = Shared.folder();
  final Sources sources;

  /** For a suite whose route is YAML. */
  public Rig(DatabaseServer server) throws Exception {
    this(server, null);
  }

  public Rig(DatabaseServer server, Sources sources) throws Exception {
    this.server = server;
    this.sources = sources;
  }

  /** Turns to a new database with {@link SideBySide}'s marks, and runs statements there. */
  public void create(String database, String sql) throws Exception {
    server.useNew(database);
    server.execute(
        SideBySide.createMarks(server.schemaOf(database))
            + server.wholeRows("zz_mark")
            + "; "
            + sql);
  }

  /** Starts to describe a job that reads every table of the current database. */
  public Pipeline pipeline(boolean cached) {
    return pipeline(cached, server.database());
  }

  public Pipeline pipeline(boolean cached, String database) {
    return new Pipeline(this, cached, database);
  }

  /** Runs a program's job until a step has ended, and returns what it printed. */
  public String printedBy(
      RunnableWithException main,
      org.apache.flink.util.function.ThrowingConsumer<Cluster.Job, Exception> step)
      throws Exception {
    // As Flink's command line does for a job that it detaches from.
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(),
        org.apache.flink.configuration.Configuration.fromMap(cluster.clientSettings()),
        Rig.class.getClassLoader(),
        false,
        true);
    try {
      return SystemLambda.tapSystemOut(
          () -> {
            try (Cluster.Job job = cluster.submit(main)) {
              step.accept(job);
              job.checkpoint();
            }
          });
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }
  }

  public SideBySide sideBySide(Consumer<Pipeline> edit) throws Exception {
    return sideBySide(server.database(), edit);
  }

  /** Starts both sources on a database that has {@link SideBySide}'s marks. */
  public SideBySide sideBySide(String database, Consumer<Pipeline> edit) throws Exception {
    List<Side> sides = new ArrayList<>();
    for (Pipeline pipeline : List.of(pipeline(false, database), pipeline(true, database))) {
      edit.accept(pipeline);
      sides.add(pipeline.side(null));
    }
    return new SideBySide(server, server.schemaOf(database), sides.get(0), sides.get(1));
  }
}
