package io.schemacache.mysql;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Project;
import java.nio.file.Path;

/** The jars that a YAML pipeline on MySQL may be given. */
final class MySqlJars {
  static final Path SHADED = Project.jar("mysql-adapter", "-shaded");
  static final Path PLAIN = Project.jar("mysql-adapter", "");
  static final Path OFFICIAL = Distribution.connectorOf("mysql");

  private MySqlJars() {}
}
