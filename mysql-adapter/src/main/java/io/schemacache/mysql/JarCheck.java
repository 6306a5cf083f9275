package io.schemacache.mysql;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the MySQL connector is visible, and that this jar is the one made for it. It links to
 * neither the connector nor Kafka, so it works exactly when other classes here would not.
 */
final class JarCheck {
  private static final String BASE_CLASS =
      "org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema";

  /** The shaded jar's relocation rewrites this string along with the class references. */
  private static final String OUR_RECORD_CLASS = "org.apache.kafka.connect.source.SourceRecord";

  private JarCheck() {}

  static boolean isConnectorVisible() {
    return baseClass() != null;
  }

  /** Throws {@link IllegalStateException}, naming the jar to use, unless all is in place. */
  static void requireMatchingConnector() {
    Class<?> base = baseClass();
    if (base == null) {
      throw missingConnector();
    }
    for (Method method : base.getMethods()) {
      if (method.getName().equals("deserializeDataChangeRecord")) {
        requireOurRecordClass(method.getParameterTypes()[0].getName());
      }
    }
  }

  static IllegalStateException missingConnector() {
    return new IllegalStateException(
        "Schema Cache needs the official MySQL connector, which is not on its class path. Put"
            + " flink-cdc-pipeline-connector-mysql-<version>.jar in the same folder as"
            + " schema-cache-mysql-<version>-shaded.jar.");
  }

  private static void requireOurRecordClass(String theirs) {
    if (theirs.equals(OUR_RECORD_CLASS)) {
      return;
    }
    String advice =
        theirs.contains(".shaded.")
            ? "Use schema-cache-mysql-<version>-shaded.jar (Maven classifier 'shaded') instead"
            : "Use the plain schema-cache-mysql-<version>.jar (no Maven classifier) instead";
    throw new IllegalStateException(
        "This is the wrong Schema Cache jar: the connector on the class path takes "
            + theirs
            + ", and this jar is built for "
            + OUR_RECORD_CLASS
            + ". "
            + advice
            + ".");
  }

  private static @Nullable Class<?> baseClass() {
    try {
      return Class.forName(BASE_CLASS, false, JarCheck.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
