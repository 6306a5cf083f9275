package io.schemacache.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.SideBySide;
import io.schemacache.testkit.SqlCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each file in {@code postgres-cases} through both sources. */
class PostgresCasesIT extends OnPostgres {
  static List<Path> cases() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/postgres-cases"))) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesStocksEventsOrStocksFailure(Path file) throws Exception {
    SqlCase example = SqlCase.read(file);
    rig.create(example.database(), example.setUpSql());
    try (SideBySide both = rig.sideBySide(pipeline -> example.options().forEach(pipeline::set))) {
      example.play(both, postgres::execute, this::replay);
      Optional<String> failure = both.assertSame();
      System.out.println(file.getFileName() + ": " + failure.orElse("same events"));
      if (failure.isEmpty()) {
        assertThat(both.cached.job().metric("catalog.enabled")).containsExactly(1L);
        PostgresStreamIT.assertServed(both.cached.job(), 2);
      }
    }
  }

  private void replay() throws SQLException {
    for (String table :
        postgres.query(
            "SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname <> 'zz_mark'")) {
      // Postgres 10 has no attgenerated.
      List<String> stored =
          postgres.query(
              "SELECT quote_ident(attname) FROM pg_attribute a WHERE attrelid = '"
                  + table
                  + "'::regclass AND attnum > 0 AND NOT attisdropped AND coalesce(to_jsonb(a) ->> 'attgenerated', '') = '' ORDER BY attnum");
      postgres.execute(
          "CREATE TEMPORARY TABLE copy AS SELECT %2$s FROM %1$s; DELETE FROM %1$s; INSERT INTO %1$s (%2$s) SELECT * FROM copy; UPDATE %1$s SET %3$s = %3$s"
              .formatted(table, String.join(",", stored), stored.get(0)));
    }
  }
}
