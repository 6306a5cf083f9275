package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.CaseRun;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A Postgres pipeline's declarations, with the stand-in for the connector that Maven does not
 * serve.
 */
class StandInDeclarationsIT extends OnPostgres {
  static List<SqlCase> cases() throws IOException {
    return Stream.concat(
            SqlCase.in("postgres-cases").stream()
                .filter(
                    example ->
                        example
                            .database()
                            .matches(
                                "shop|generated_column|bare_numeric|publication_subset|toast_default_identity")),
            SqlCase.in("postgres-cases/migrations").stream())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theSinkHoldsWhatTheDatabaseDoes(SqlCase example) throws Exception {
    CaseRun.run(
        rig, example, pipeline -> {}, job -> assertThat(job.total("fastPathCount")).isPositive());
  }

  @Test
  void aRestoredJobKeepsItsDeclarationThoughTheTableHasChanged() throws Exception {
    rig.create(
        "kept",
        "CREATE TABLE t (id int PRIMARY KEY, amount numeric, at timestamptz[], last int)"
            + postgres.wholeRows("t"));
    Pipeline pipeline = rig.pipeline(true).slot("job").set("schema-change.enabled", "false");
    Judge judge = new Judge(postgres, pipeline.recording);
    String savepoint =
        judge.savepointAfter(rig, pipeline.start(), "INSERT INTO t VALUES (1, 0.125, NULL, 7)");
    postgres.execute(
        "ALTER TABLE t ALTER last TYPE bigint; INSERT INTO t VALUES (2, 1.5, NULL, 8)");

    judge.assertRightIn(rig, pipeline.restore(savepoint));
    assertThat(pipeline.recording.withoutMarks())
        .filteredOn(CreateTableEvent.class::isInstance)
        .hasSize(2)
        .allSatisfy(
            event ->
                assertThat(event.toString())
                    .contains("`amount` STRING", "`at` ARRAY<STRING>", "`last` INT"));
  }
}
