package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Api;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.Judge;
import io.schemacache.testkit.Pipeline;
import io.schemacache.testkit.PostgresServer;
import io.schemacache.testkit.Rig;
import io.schemacache.testkit.Shared;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Postgres 18 can publish a generated column, and refuses an UPDATE whose identity has an
 * unpublished one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GeneratedColumnsIT {
  private static final String TABLE =
      "CREATE TABLE t (id int PRIMARY KEY, v int, twice int GENERATED ALWAYS AS (2 * v) %s); INSERT INTO t VALUES (1, 1); ";

  private Rig rig;

  @BeforeAll
  void startServer() throws Exception {
    rig = new Rig(Shared.postgres(PostgresServer.VERSION_18));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER PUBLICATION dbz_publication SET (publish_generated_columns = stored)",
        "DROP PUBLICATION dbz_publication; CREATE PUBLICATION dbz_publication FOR TABLE zz_mark, t (id, v, twice)"
      })
  void aPublishedColumnArrives(String publishing) throws Exception {
    rig.create("published" + publishing.length(), TABLE.formatted("STORED") + publishing);
    Pipeline pipeline = pipeline();
    Judge judge = new Judge(rig.server, pipeline.recording);
    Cluster.Job job = pipeline.start();
    Judge.sync(rig.server, Map.of(judge, job));

    rig.server.execute("INSERT INTO t VALUES (2, 2)");

    judge.assertRightIn(rig, job);
  }

  @Test
  void theAdviceOfTheStopForAnIdentityLeavesTheApplicationWorking() throws Exception {
    rig.create("advised", TABLE.formatted("STORED"));
    String advice = stopAtAnUpdate();

    Matcher statements = Pattern.compile("ALTER [^;]*;").matcher(advice);
    while (statements.find()) {
      rig.server.execute(statements.group());
    }
    Pipeline pipeline = rig.pipeline(true).slot("anew");
    Judge judge = new Judge(rig.server, through(pipeline).recording);
    Cluster.Job job = pipeline.start();
    Judge.sync(rig.server, Map.of(judge, job));
    rig.server.execute("UPDATE t SET v = 3");

    judge.assertRightIn(rig, job);
  }

  @Test
  void aTableThatCannotHaveAFullIdentityIsNotToldToGetOne() throws Exception {
    rig.create("virtual", TABLE.formatted("VIRTUAL"));

    assertThat(stopAtAnUpdate()).contains("virtual column twice").doesNotContain("ALTER TABLE");
  }

  private String stopAtAnUpdate() throws Exception {
    Pipeline pipeline = rig.pipeline(true);
    if (Rig.ROUTE != Rig.Route.YAML) {
      pipeline.through(Api.SQL, "id INT, v INT, n INT, PRIMARY KEY (id) NOT ENFORCED");
    }
    try (Cluster.Job job = pipeline.start()) {
      Judge.sync(rig.server, Map.of(new Judge(rig.server, pipeline.recording), job));
      rig.server.execute("UPDATE t SET v = 2");
      return job.awaitFailure();
    }
  }

  private Pipeline pipeline() {
    return through(rig.pipeline(true));
  }

  private static Pipeline through(Pipeline pipeline) {
    return Rig.ROUTE == Rig.Route.YAML
        ? pipeline
        : pipeline.through(
            Api.SQL, "id INT, v INT, twice INT, n INT, PRIMARY KEY (id) NOT ENFORCED");
  }
}
