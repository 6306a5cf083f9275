package io.schemacache.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Api;
import io.schemacache.testkit.DatabaseServer;
import io.schemacache.testkit.Project;
import io.schemacache.testkit.Release;
import io.schemacache.testkit.Shared;
import io.schemacache.testkit.SqlAndJson;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

class SqlAndJsonOnMySqlIT extends SqlAndJson {
  @Override
  protected DatabaseServer server() throws Exception {
    return Shared.mysql();
  }

  /** The others have a pipeline's own options or a named zone, or change a SQL table's columns. */
  @Override
  protected String cases(Api api, boolean all) {
    if (api == Api.SQL) {
      return all
          ? "charsets|column_filters|float_digits|foreign_key_cascade|invisible_column|numbers|partial_json|row_image_minimal|wide_tables|xa_.*"
          : "float_digits|xa_rollback";
    }
    return all
        ? "(?!keys_and_generated|no_schema_changes|numbers_as_strings|online_schema_change|rare_values|time_zone|time_connect|table_swap|swap_|.*_in_other_case).*"
        : "charsets|time_range";
  }

  @Test
  void aTableCanGiveEveryChangeAsAnInsert() throws Exception {
    // Flink CDC 3.2 has no such option.
    if (Release.atLeast("3.5")) {
      assertThat(rowsWith("scan.read-changelog-as-append-only.enabled", "true"))
          .containsExactly("+I", "+I", "+I", "+I");
    } else {
      assertThat(rowsWith("connect.max-retries", "2")).containsExactly("+I", "-U", "+U", "-D");
    }
  }

  @Test
  void theManualsTablePrintsItsRows() throws Exception {
    rig.create(
        "shop",
        "CREATE TABLE shop.orders (id BIGINT PRIMARY KEY, customer VARCHAR(40), total DECIMAL(12, 2));"
            + " INSERT INTO shop.orders VALUES (1, 'Ada', 12.5)");

    String script =
        Project.read("docs/examples/orders.sql")
            .replace("3306", Integer.toString(rig.server.port()));

    String printed =
        rig.printedBy(
            // The SQL client itself takes SET.
            () ->
                Stream.of(script.split(";\n"))
                    .filter(sql -> !sql.startsWith("SET"))
                    .forEach(
                        TableEnvironment.create(
                                org.apache.flink.configuration.Configuration.fromMap(
                                    rig.cluster.clientSettings()))
                            ::executeSql),
            job -> job.await("the row", () -> job.total("fastPathCount") == 1));

    assertThat(printed).contains("+I[1, Ada, 12.50]");
  }
}
