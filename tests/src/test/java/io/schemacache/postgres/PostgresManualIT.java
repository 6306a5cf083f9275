package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.stefanbirkner.systemlambda.SystemLambda;
import example.CsvHeaders;
import example.ShopJob;
import io.schemacache.testkit.DatabaseServer;
import org.junit.jupiter.api.Test;

/** The manual's whole programs, with the shaded Postgres jar. */
class PostgresManualIT extends OnPostgres {
  @Test
  void theShopJobPrintsItsTablesRows() throws Exception {
    rig.create("shop", "CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    String printed =
        rig.printedBy(
            () ->
                ShopJob.main(
                    new String[] {Integer.toString(postgres.port()), DatabaseServer.PASSWORD}),
            job -> {
              job.await("the snapshot", () -> job.total("fastPathCount") == 1);
              postgres.execute("INSERT INTO orders VALUES (2)");
              job.await("the log", () -> job.total("fastPathCount") == 2);
            });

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
