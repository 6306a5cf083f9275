package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import example.CsvHeaders;
import example.ShopJob;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.DatabaseServer;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.junit.jupiter.api.Test;

/** The manual's whole programs, with the shaded Postgres jar. */
class PostgresManualIT extends OnPostgres {
  @Test
  void theShopJobPrintsItsTablesRows() throws Exception {
    rig.create("shop", "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    // As Flink's command line does for a job that it detaches from.
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(),
        Configuration.fromMap(rig.cluster.clientSettings()),
        getClass().getClassLoader(),
        false,
        true);
    String printed;
    try {
      printed =
          SystemLambda.tapSystemOut(
              () -> {
                String[] arguments = {Integer.toString(postgres.port()), DatabaseServer.PASSWORD};
                try (Cluster.Job job = rig.cluster.submit(() -> ShopJob.main(arguments))) {
                  job.await("the snapshot", () -> job.total("fastPathCount") == 1);
                  postgres.execute("INSERT INTO orders VALUES (2)");
                  job.await("the log", () -> job.total("fastPathCount") == 2);
                  job.checkpoint();
                }
              });
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }

    assertThat(printed.lines())
        .filteredOn(line -> line.matches(".*tableId=public.orders.*op=INSERT.*"))
        .hasSize(2);
  }

  @Test
  void aProgramCanNameTheCacheAndItsStatistics() throws Exception {
    assertThat(SystemLambda.tapSystemOut(() -> CsvHeaders.main(new String[0])))
        .endsWith("1 hit, 2 misses\n");
  }
}
