package io.schemacache.mysql;

import io.schemacache.testkit.CaseRun;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file in {@code mysql-cases}, and random tables, through both sources. */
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

  static List<SqlCase> cases() throws IOException {
    List<SqlCase> cases = SqlCase.in("mysql-cases");
    cases.addAll(SqlCase.in("mysql-cases/migrations"));
    for (int seed = 1; seed <= Integer.getInteger("cases.random", 1); seed++) {
      cases.add(RandomMySqlCase.of(seed));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theSinkHoldsWhatTheDatabaseDoes(SqlCase example) throws Exception {
    try {
      CaseRun.run(
          rig,
          example,
          pipeline ->
              LATER_OPTIONS.stream()
                  .filter(key -> !Release.atLeast("3.4"))
                  .forEach(pipeline::unset),
          job -> PlanMetrics.assertServed(job, 2));
    } finally {
      rig.server.execute("SET GLOBAL time_zone = '+00:00'");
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
