package io.schemacache.matrix;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Release;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tests, and the class path that they need. {@code releases.txt} names the releases of each. */
enum Suite {
  CONTRACT("releases", ".*ContractTest"),
  CAFFEINE_3("releases", "RetentionTest|LifeCycleContractTest"),
  UNSUPPORTED("releases", "UnsupportedReleaseIT"),
  PLAIN_JAR("", "PackagingIT|WrongJarIT|MissingConnectorIT"),
  OFFICIAL("", ".*ContractTest|OfficialDeserializerIT|WrongJarIT"),
  JVMS("jvms", "OtherJvmsIT"),
  DATASTREAM("mysql", "DataStreamIT|Binlog.*IT"),
  MYSQL_LOSSES("mysql", "LostMySqlRowsIT"),
  POSTGRES("postgres", "Postgres(?!Yaml|Trial).*IT|DialectIT|Pgoutput.*IT"),
  POSTGRES_LOSSES("postgres", "LostPostgresRowsIT"),
  /** The relocated jar, with the published connector in the build that relocates alike. */
  POSTGRES_FACTORY("postgres", "Postgres(?!Yaml).*IT"),
  /** Runs on the configured distribution instead of its row's release. */
  YAML("mysql", "Yaml.*IT"),
  /** Has no row, and runs only on an unpacked distribution. */
  POSTGRES_YAML("postgres", "Postgres.*IT"),
  /** The same. */
  LATER_YAML("mysql", "AddedTableIT|StockFaultsIT");

  static final String CAFFEINE_3_VERSION = "3.2.2";

  /** The Maven profile that turns the suite on; empty if it always runs. */
  final String profile;

  final String classes;

  Suite(String profile, String classes) {
    this.profile = profile;
    this.classes = classes;
  }

  List<Path> classPath(MatrixRow row) throws Exception {
    List<Path> path = new ArrayList<>();
    switch (this) {
      case OFFICIAL -> {
        path.add(Project.jar("tests", "-shaded-tests"));
        path.addAll(Distribution.fromMaven().classPathWith("mysql"));
      }
      case YAML, POSTGRES_YAML, LATER_YAML -> {
        // As on a real cluster, our jar and the connector arrive only with the job.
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
                Project.jar("postgres-adapter", "-shaded")));
        path.addAll(row.resolve("cluster,relocated-postgres"));
      }
      default -> {
        path.addAll(
            List.of(
                Project.jar("tests", "-tests"),
                Project.jar("tests", ""),
                Project.jar(profile.equals("postgres") ? "postgres-adapter" : "mysql-adapter", ""),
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
