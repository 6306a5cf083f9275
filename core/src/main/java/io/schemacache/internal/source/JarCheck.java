package io.schemacache.internal.source;

import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.runtime.Versions;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.lang.reflect.Method;
import java.util.Optional;

/**
 * Checks that a connector is visible, and that our jars are the ones made for it. It links to
 * neither Flink CDC nor Kafka, so it works exactly when other classes here would not.
 */
public final class JarCheck {
  private static final String BASE_CLASS =
      "org.apache.flink.cdc.debezium.DebeziumDeserializationSchema";

  /** A shaded jar's relocation rewrites this string along with the class references. */
  private static final String CORE_RECORD_CLASS = "org.apache.kafka.connect.source.SourceRecord";

  private JarCheck() {}

  /**
   * Throws {@link IllegalStateException}, naming the jar to use, unless all is in place.
   *
   * @param adapterRecordClass the name of Connect's record class, as the adapter's jar spells it
   */
  public static void requireMatching(Connector connector, String adapterRecordClass) {
    Optional<String> conflict = Versions.conflict(Versions.byJar(JarCheck.class.getClassLoader()));
    if (conflict.isPresent()) {
      throw new IllegalStateException(conflict.get());
    }
    for (Method method : baseClass().orElseThrow(() -> missing(connector)).getMethods()) {
      if (method.getName().equals("deserialize")) {
        String theirs = method.getParameterTypes()[0].getName();
        requireRecordClass(connector, theirs, adapterRecordClass);
        requireRecordClass(connector, theirs, CORE_RECORD_CLASS);
      }
    }
  }

  /**
   * Reads a source's fields. The CLI ships only the jar that holds the factory, so the cluster is
   * the first to notice that the connector's is missing.
   */
  public static void readFields(ObjectInputStream in, Connector connector)
      throws IOException, ClassNotFoundException {
    if (!baseClass().isPresent()) {
      throw notOnCluster(connector);
    }
    try {
      in.defaultReadObject();
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      // Every connector's jar has the base class, so another one's may have let it pass.
      String name = String.valueOf(e.getMessage()).replace('/', '.');
      Optional<Connector> absent = Connector.ofClass(name);
      if (absent.isPresent()) {
        throw (InvalidObjectException) notOnCluster(absent.get()).initCause(e);
      }
      throw e;
    }
  }

  public static IllegalStateException missing(Connector connector) {
    return new IllegalStateException(
        String.format(
            "Schema Cache needs the official %s connector, which is not on its class path. Put %s"
                + " in the same folder as schema-cache-%s-<version>-shaded.jar.",
            connector.title(), jarOf(connector), connector.identifier()));
  }

  private static InvalidObjectException notOnCluster(Connector connector) {
    return new InvalidObjectException(
        String.format(
            "The official %s connector did not reach the cluster, or Schema Cache's class loader"
                + " cannot see it. Submit the pipeline with --jar <path>/%s, as an absolute path"
                + " after the YAML file, or list that jar under pipeline.jars. If Schema Cache's jar"
                + " is in Flink's own lib folder, take it out: that folder must hold it, the"
                + " connector and flink-cdc-dist together, or none of them. For SQL, put our jar in the same place as flink-sql-connector-%s-cdc-<version>.jar.",
            connector.title(), jarOf(connector), connector.identifier()));
  }

  private static String jarOf(Connector connector) {
    return "flink-cdc-pipeline-connector-" + connector.identifier() + "-<version>.jar";
  }

  private static void requireRecordClass(Connector connector, String theirs, String ours) {
    if (theirs.equals(ours)) {
      return;
    }
    String advice =
        theirs.contains(".shaded.")
            ? "Use schema-cache-%s-<version>-shaded.jar (Maven classifier 'shaded') instead,"
                + " without schema-cache-core."
            : "Use the plain schema-cache-%s-<version>.jar (no Maven classifier) instead.";
    throw new IllegalStateException(
        "This is the wrong Schema Cache jar: the connector on the class path takes "
            + theirs
            + ", and this jar is built for "
            + ours
            + ". "
            + advice.replace("%s", connector.identifier()));
  }

  private static Optional<Class<?>> baseClass() {
    try {
      return Optional.of(Class.forName(BASE_CLASS, false, JarCheck.class.getClassLoader()));
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return Optional.empty();
    }
  }
}
