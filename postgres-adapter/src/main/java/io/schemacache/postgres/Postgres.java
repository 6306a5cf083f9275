package io.schemacache.postgres;

import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.JarCheck;

/** The connector of this jar. {@code META-INF/schema-cache/postgres.properties} describes it. */
final class Postgres {
  static final String TYPE = "postgres";

  /** The shaded jar's relocation rewrites this string along with the class references. */
  static final String RECORD_CLASS = "org.apache.kafka.connect.source.SourceRecord";

  private Postgres() {}

  /** Throws {@link IllegalStateException}, naming the jar to use, unless all is in place. */
  static void requireMatchingJar() {
    JarCheck.requireMatching(Connector.named(TYPE), RECORD_CLASS);
  }
}
