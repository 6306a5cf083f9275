package io.schemacache.mysql;

import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.JarCheck;

/** The connector of this jar. {@code META-INF/schema-cache/mysql.properties} describes it. */
final class MySql {
  static final String TYPE = "mysql";

  /** The shaded jar's relocation rewrites this string along with the class references. */
  static final String RECORD_CLASS = "org.apache.kafka.connect.source.SourceRecord";

  private MySql() {}

  /** Throws {@link IllegalStateException}, naming the jar to use, unless all is in place. */
  static void requireMatchingJar() {
    JarCheck.requireMatching(Connector.named(TYPE), RECORD_CLASS);
  }
}
