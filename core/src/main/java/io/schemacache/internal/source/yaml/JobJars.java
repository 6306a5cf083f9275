package io.schemacache.internal.source.yaml;

import io.schemacache.internal.reflect.Forwarding;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;

/**
 * Adds an official connector's jar to a job. The CLI ships only the jar of a type's factory, which
 * is ours.
 */
public final class JobJars {
  private JobJars() {}

  /** Adds the jar that holds an object's class, if that is a file of this machine. */
  public static void add(Configuration job, Object fromConnector) {
    URL jar = fromConnector.getClass().getProtectionDomain().getCodeSource().getLocation();
    if (jar.getProtocol().equals("file") && jar.getPath().endsWith(".jar")) {
      Set<String> jars =
          new LinkedHashSet<>(
              job.getOptional(PipelineOptions.JARS).orElse(Collections.emptyList()));
      jars.add(jar.toString());
      job.set(PipelineOptions.JARS, new ArrayList<>(jars));
    }
  }

  /** The same, on a release that gives a factory the job's settings, as 3.6 does. */
  static void add(
      org.apache.flink.cdc.common.factories.Factory.Context context, Object fromConnector) {
    for (Method getter : org.apache.flink.cdc.common.factories.Factory.Context.class.getMethods()) {
      Object job =
          getter.getName().equals("getFlinkConf") ? Forwarding.invoke(getter, context) : null;
      if (job != null && job.getClass() == Configuration.class) {
        add((Configuration) job, fromConnector);
      }
    }
  }
}
