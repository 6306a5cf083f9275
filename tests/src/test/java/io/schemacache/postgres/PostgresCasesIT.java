package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.postgres.pgoutput.RandomPostgresTable;
import io.schemacache.testkit.CaseRun;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file in {@code postgres-cases}, and random tables, through both sources. */
class PostgresCasesIT extends OnPostgres {
  static List<SqlCase> cases() throws IOException {
    List<SqlCase> cases = SqlCase.in("postgres-cases");
    if (Rig.ROUTE == Rig.Route.YAML) {
      cases.addAll(SqlCase.in("postgres-cases/migrations"));
    }
    // Only a pipeline has a batch mode, and 3.5's fails on a partitioned table's own name.
    cases.removeIf(
        example ->
            Rig.ROUTE == Rig.Route.YAML
                ? !Release.atLeast("3.6") && example.database().matches(".*root.*|partitioned_copy")
                : example.database().equals("batch_mode"));
    for (int seed = 1; seed <= Integer.getInteger("cases.random", 1); seed++) {
      cases.add(
          RandomPostgresTable.caseOf(seed, Release.atLeast("3.6") || Rig.ROUTE != Rig.Route.YAML));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theSinkHoldsWhatTheDatabaseDoes(SqlCase example) throws Exception {
    CaseRun.run(
        rig,
        example,
        pipeline -> {},
        job -> {
          assertThat(job.metric("catalog.enabled")).containsExactly(1L);
          PostgresStreamIT.assertServed(job, 2);
        });
  }
}
