package io.schemacache.matrix;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.MatrixRow;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tests, and the class path that they need. {@code releases.txt} names the releases of each. The
 * longest come first, so that none is left to run alone at the end.
 */
@SuppressWarnings("ImmutableEnumChecker") // Its list is unmodifiable.
enum Suite {
  /** The relocated jar, with the published connector in the build that relocates alike. */
  POSTGRES_FACTORY(
      "postgres", Route.FACTORY, "PostgresTrialIT", "Postgres(?!Yaml|Cases|Trial).*IT"),
  /** The same, for what a pipeline declares. */
  POSTGRES_DECLARED("postgres", Route.DECLARED, "StandInDeclarationsIT", "RereadOnPostgresIT"),
  /** Runs on the configured distribution instead of its row's release. */
  YAML(
      "mysql",
      Route.YAML,
      "YamlTrialIT",
      "YamlCasesIT",
      "NoHarmOnMySqlIT|RereadOnMySqlIT",
      "Yaml(?!Jars|Soak|Trial|Cases).*IT"),
  POSTGRES(
      "postgres",
      Route.JAVA,
      "Postgres(?!Yaml|Trial|Manual|Cases).*IT",
      "PostgresCasesIT|DialectIT|Pgoutput.*IT",
      "LostPostgresRowsIT|ManualsProjectIT"),
  /** Has no row, and runs only on an unpacked distribution. */
  POSTGRES_YAML(
      "postgres",
      Route.YAML,
      "PostgresTrialIT",
      "PostgresCasesIT",
      "NoHarmOnPostgresIT|GeneratedColumnsIT|RereadOnPostgresIT",
      "Postgres(?!Manual|Cases|Yaml|Trial).*IT"),
  /** The same, for the tests that need the jars to come with each job. */
  POSTGRES_YAML_JARS("postgres", Route.YAML, "PostgresYaml.*IT"),
  /** The same. The schema registry of 3.2.0 can hang after a failure, so the soak is among them. */
  LATER_YAML("mysql", Route.YAML, "AddedTableIT|YamlSoakIT"),
  /** The tests of {@link #YAML} that need the jars to come with each job. */
  YAML_JARS("mysql", Route.YAML, "YamlJarsIT"),
  /** Our sinks, whose jars come with each job. Maven serves only Doris's connector. */
  SINKS("mysql", Route.YAML, "DorisSinkIT"),

  /** Has no row, and needs a distribution with these connectors. */
  LATER_SINKS("mysql", Route.YAML, "KafkaSinkIT", "(StarRocks|Paimon)SinkIT"),

  TRANSFORM("postgres", Route.JAVA, "TransformIT|CoercionsTest|RandomExpressionsIT"),
  DATASTREAM("mysql", Route.JAVA, "DataStreamIT|Binlog.*IT|LostMySqlRowsIT"),
  /** For a release that runs no other test of {@link #DATASTREAM} or {@link #POSTGRES}. */
  MYSQL_LOSSES("mysql", Route.JAVA, "LostMySqlRowsIT"),
  POSTGRES_LOSSES("postgres", Route.JAVA, "LostPostgresRowsIT", "LostDecoderbufsRowsIT"),
  /** The relocated jars, beside the official SQL connector's. */
  MYSQL_SQL("mysql", Route.FACTORY, "(SqlAndJson|NoHarm)OnMySqlIT"),
  POSTGRES_SQL("postgres", Route.FACTORY, "(SqlAndJson|NoHarm)OnPostgresIT|GeneratedColumnsIT"),
  /** The same tests with the plain jars, and with every case. */
  MYSQL_ALL_SQL("all-sql", Route.JAVA, "(SqlAndJson|NoHarm)OnMySqlIT"),
  POSTGRES_ALL_SQL("all-sql", Route.JAVA, "(SqlAndJson|NoHarm)OnPostgresIT|GeneratedColumnsIT"),

  OFFICIAL("", Route.JAVA, ".*ContractTest|OfficialDeserializerIT|WrongJarIT"),
  CONTRACT("releases", Route.JAVA, ".*ContractTest"),
  CAFFEINE_3("releases", Route.JAVA, "RetentionTest|LifeCycleContractTest"),
  UNSUPPORTED("releases", Route.JAVA, "UnsupportedReleaseIT"),
  PLAIN_JAR("", Route.JAVA, "PackagingIT|WrongJarIT|MissingConnectorIT"),
  JVMS("jvms", Route.JAVA, "OtherJvmsIT");

  static final String CAFFEINE_3_VERSION = "3.2.2";

  /** The Maven profile that turns the suite on; empty if it always runs. */
  final String profile;

  /** Patterns for its test classes. A long suite has several, each for a JVM of its own. */
  final List<String> parts;

  final Route route;

  Suite(String profile, Route route, String... parts) {
    this.profile = profile;
    this.parts = List.of(parts);
    this.route = route;
  }

  List<Path> classPath(MatrixRow row) throws Exception {
    List<Path> path = new ArrayList<>();
    // Another checkout's jars write the savepoints of a release.
    Path checkout = Project.ROOT.resolve(System.getProperty("savepoint.from", ""));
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
        Collections.replaceAll(
            path,
            Project.jar("mysql-adapter", "-shaded"),
            Project.jarIn(checkout, "mysql-adapter", "-shaded"));
      }
      case POSTGRES_YAML -> {
        path.add(Project.jar("tests", "-shaded-tests"));
        path.addAll(Distribution.configured().classPathWith("postgres"));
      }
      case YAML_JARS, POSTGRES_YAML_JARS, LATER_YAML, SINKS, LATER_SINKS -> {
        // As on a session cluster, our jar and the connector arrive only with the job.
        path.addAll(List.of(Project.jar("tests", "-tests"), Project.jar("tests", "")));
        path.addAll(Distribution.configured().runtime());
        if (this == POSTGRES_YAML_JARS || this == SINKS || this == LATER_SINKS) {
          path.add(Release.jarOf(org.postgresql.Driver.class));
        }
        if (this == LATER_SINKS) {
          path.addAll(row.resolve("json,hadoop,table"));
        }
      }
      case POSTGRES_FACTORY, POSTGRES_DECLARED, MYSQL_SQL, POSTGRES_SQL -> {
        if (this == POSTGRES_DECLARED) {
          path.add(describingTheStandIn());
        }
        path.addAll(
            List.of(
                Project.jar("tests", "-shaded-tests"),
                Project.jar("tests", "-shaded"),
                Project.jar("mysql-adapter", "-shaded"),
                Project.jar("postgres-adapter", "-shaded")));
        path.addAll(
            this == POSTGRES_FACTORY || this == POSTGRES_DECLARED
                ? row.resolve("cluster,sql-postgres,runtime")
                : row.sqlClassPath(database()));
      }
      case MYSQL_ALL_SQL, POSTGRES_ALL_SQL -> {
        path.addAll(List.of(Project.jar("tests", "-tests"), Project.jar("tests", "")));
        Stream.of("core", "mysql-adapter", "postgres-adapter")
            .forEach(module -> path.add(Project.jar(module, "")));
        path.addAll(row.resolve("cluster,table,caffeine," + database()));
        path.addAll(MatrixRow.all().get(0).resolve("guava"));
      }
      default -> {
        // The kit needs today's core too.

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
        if (this == TRANSFORM) {
          path.add(Project.jar("pipeline-adapter", ""));
        }
        path.addAll(libraries(row));
      }
    }
    path.addAll(MatrixRow.all().get(0).resolve("junit"));
    return path;
  }

  /** Whether it needs connectors that Maven does not serve. */
  boolean needsDistribution() {
    return this == POSTGRES_YAML
        || this == POSTGRES_YAML_JARS
        || this == LATER_YAML
        || this == LATER_SINKS;
  }

  /**
   * Returns a folder with a description of the connector that names the stand-in's deserializer.
   */
  private static Path describingTheStandIn() throws IOException {
    String resource = "META-INF/schema-cache/postgres.properties";
    Path folder = Path.of("target/stand-in").toAbsolutePath();
    Files.createDirectories(folder.resolve(resource).getParent());
    Files.writeString(
        folder.resolve(resource),
        Project.read("postgres-adapter/src/main/resources/" + resource)
            + "deserializer=io.schemacache.testkit.StandInPostgresFactory$Deserializer\n"
            + "types=io.schemacache.testkit.StandInTypes\n");
    return folder;
  }

  private String database() {
    return name().startsWith("MYSQL") ? "mysql" : "postgres";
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
      case TRANSFORM ->
          Stream.concat(
                  row.resolve("cluster,caffeine,postgres,runtime").stream(),
                  MatrixRow.all().get(0).resolve("guava").stream())
              .toList();
      default -> row.resolve("debezium,caffeine");
    };
  }
}
