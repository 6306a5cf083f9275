package io.schemacache.matrix;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig.Route;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tests, and the class path that they need. {@code releases.txt} names the releases of each. The
 * longest come first, so that none is left to run alone at the end.
 */
enum Suite {
  /** The relocated jar, with the published connector in the build that relocates alike. */
  POSTGRES_FACTORY("postgres", "Postgres(?!Yaml).*IT", Route.FACTORY),
  /** Runs on the configured distribution instead of its row's release. */
  YAML("mysql", "Yaml(?!Jars|Soak).*IT", Route.YAML),
  POSTGRES("postgres", "Postgres(?!Yaml|Trial|Manual).*IT|DialectIT|Pgoutput.*IT", Route.JAVA),
  /** Has no row, and runs only on an unpacked distribution. */
  POSTGRES_YAML("postgres", "Postgres(?!Manual).*IT", Route.YAML),
  /** The same. The schema registry of 3.2.0 can hang after a failure, so the soak is among them. */
  LATER_YAML("mysql", "AddedTableIT|YamlSoakIT", Route.YAML),
  /** The tests of {@link #YAML} that need the jars to come with each job. */
  YAML_JARS("mysql", "YamlJarsIT", Route.YAML),
  MYSQL_LOSSES("mysql", "LostMySqlRowsIT", Route.JAVA),
  POSTGRES_LOSSES("postgres", "LostPostgresRowsIT", Route.JAVA),
  DATASTREAM("mysql", "DataStreamIT|Binlog.*IT", Route.JAVA),
  OFFICIAL("", ".*ContractTest|OfficialDeserializerIT|WrongJarIT", Route.JAVA),
  CONTRACT("releases", ".*ContractTest", Route.JAVA),
  CAFFEINE_3("releases", "RetentionTest|LifeCycleContractTest", Route.JAVA),
  UNSUPPORTED("releases", "UnsupportedReleaseIT", Route.JAVA),
  PLAIN_JAR("", "PackagingIT|WrongJarIT|MissingConnectorIT", Route.JAVA),
  JVMS("jvms", "OtherJvmsIT", Route.JAVA);

  static final String CAFFEINE_3_VERSION = "3.2.2";

  /** The Maven profile that turns the suite on; empty if it always runs. */
  final String profile;

  final String classes;
  final Route route;

  Suite(String profile, String classes, Route route) {
    this.profile = profile;
    this.classes = classes;
    this.route = route;
  }

  List<Path> classPath(MatrixRow row) throws Exception {
    List<Path> path = new ArrayList<>();
    switch (this) {
      case OFFICIAL -> {
        path.add(Project.jar("tests", "-shaded-tests"));
        path.addAll(Distribution.fromMaven().classPathWith("mysql"));
      }
      case YAML -> {
        // With the other adapter's jar first, the two are seen to work in one lib folder.
        path.addAll(
            List.of(
                Project.jar("tests", "-shaded-tests"), Project.jar("postgres-adapter", "-shaded")));
        path.addAll(Distribution.configured().classPathWith("mysql"));
      }
      case YAML_JARS, POSTGRES_YAML, LATER_YAML -> {
        // As on a session cluster, our jar and the connector arrive only with the job.
        path.addAll(List.of(Project.jar("tests", "-tests"), Project.jar("tests", "")));
        path.addAll(Distribution.configured().runtime());
        if (this == POSTGRES_YAML) {
          path.add(Release.jarOf(org.postgresql.Driver.class));
        }
      }
      case POSTGRES_FACTORY -> {
        path.addAll(
            List.of(
                Project.jar("tests", "-shaded-tests"),
                Project.jar("tests", "-shaded"),
                Project.jar("mysql-adapter", "-shaded"),
                Project.jar("postgres-adapter", "-shaded")));
        path.addAll(row.resolve("cluster,relocated-postgres"));
      }
      default -> {
        // Another checkout's jars write the savepoints of a release. The kit needs today's core
        // too.
        Path checkout = Project.ROOT.resolve(System.getProperty("savepoint.from", ""));
        path.addAll(
            List.of(
                Project.jar("tests", "-tests"),
                Project.jar("tests", ""),
                Project.jarIn(
                    checkout,
                    profile.equals("postgres") ? "postgres-adapter" : "mysql-adapter",
                    ""),
                Project.jarIn(checkout, "core", ""),
                Project.jar("core", "")));
        path.addAll(libraries(row));
      }
    }
    path.addAll(MatrixRow.all().get(0).resolve("junit"));
    return path;
  }

  private List<Path> libraries(MatrixRow row) throws Exception {
    return switch (this) {
      case CAFFEINE_3 ->
          row.resolve("debezium,caffeine", "-Dcaffeine.version=" + CAFFEINE_3_VERSION);
      case DATASTREAM, MYSQL_LOSSES, POSTGRES, POSTGRES_LOSSES ->
          Stream.concat(
                  row.resolve("cluster,caffeine," + profile).stream(),
                  MatrixRow.all().get(0).resolve("guava").stream())
              .toList();
      default -> row.resolve("debezium,caffeine");
    };
  }
}
