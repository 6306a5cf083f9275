package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file in {@code mysql-cases} through both sources. */
class YamlCasesIT {
  /** Options that Flink CDC 3.2 refuses. There, their cases run without them. */
  private static final List<String> LATER_OPTIONS =
      List.of(
          "metadata.list", "include-comments.enabled", "scan.parse.online.schema.changes.enabled");

  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = new Rig(Shared.mysql());
    loadTimeZone("America/New_York");
  }

  static List<Path> cases() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/mysql-cases"))) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesStocksEventsOrStocksFailure(Path file) throws Exception {
    SqlCase example = SqlCase.read(file);
    String database = example.database();
    try (Connection connection = rig.server.connect();
        Statement session = connection.createStatement()) {
      session.execute(
          "CREATE DATABASE %s; USE %<s; %s".formatted(database, SideBySide.createMarks(database)));
      session.execute(example.setUpSql());
      try (SideBySide both = rig.sideBySide(database, pipeline -> configure(pipeline, example))) {
        example.play(both, session::execute, () -> replay(session, database));
        Optional<String> failure = both.assertSame();
        assertThat(failure.isPresent())
            .as("Failure: %s", failure)
            .isEqualTo(failsInStock(database));
        if (failure.isEmpty()) {
          PlanMetrics.assertServed(both.cached.job(), 2);
        }
      } finally {
        session.execute("SET GLOBAL time_zone = '+00:00'");
      }
    }
  }

  private static boolean failsInStock(String database) {
    return switch (database) {
      case "row_image_minimal" -> true;
      case "time_connect" -> !Release.atLeast("3.5"); // Connect's own Timestamp and Time
      case "time_zone" -> !Release.atLeast("3.4"); // A fraction of a millisecond before 1970
      default -> false;
    };
  }

  private static void configure(Pipeline pipeline, SqlCase example) {
    example
        .options()
        .forEach(
            (key, value) -> {
              if (Release.atLeast("3.4") || !LATER_OPTIONS.contains(key)) {
                pipeline.set(key, value);
              }
            });
  }

  private static void replay(Statement session, String database) throws SQLException {
    String columns = "FROM information_schema.columns WHERE table_schema = '" + database + "'";
    for (String table :
        rig.server.query("SELECT table_name " + columns + " AND column_name = 'note'")) {
      String stored =
          String.join(
              ",",
              rig.server.query(
                  "SELECT column_name "
                      + columns
                      + " AND table_name = '"
                      + table
                      + "' AND generation_expression = ''"));
      session.execute(
          ("CREATE TEMPORARY TABLE copy AS SELECT %2$s FROM %1$s; DELETE FROM %1$s; INSERT INTO %1$s (%2$s) SELECT %2$s FROM copy;"
                  + " DROP TEMPORARY TABLE copy; UPDATE %1$s SET note = 'z'; UPDATE %1$s SET note = 'zz'")
              .formatted(table, stored));
    }
  }

  /** A new server knows no zone by name. This one's rules come from the JDK. */
  private static void loadTimeZone(String name) throws SQLException {
    ZoneRules rules = ZoneId.of(name).getRules();
    StringBuilder sql =
        new StringBuilder(
            "SET sql_log_bin = 0; USE mysql; INSERT INTO time_zone VALUES (1, 'N'); INSERT INTO time_zone_name VALUES ('"
                + name
                + "', 1);"
                + " INSERT INTO time_zone_transition_type VALUES (1, 0, -18000, 0, 'EST'), (1, 1, -14400, 1, 'EDT')");
    for (ZoneOffsetTransition next = rules.nextTransition(Instant.EPOCH);
        next.toEpochSecond() < Integer.MAX_VALUE;
        next = rules.nextTransition(next.getInstant())) {
      sql.append(
          "; INSERT INTO time_zone_transition VALUES (1, %d, %d)"
              .formatted(next.toEpochSecond(), next.isGap() ? 1 : 0));
    }
    rig.server.execute(sql.toString());
  }
}
