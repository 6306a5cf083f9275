package io.schemacache.benchmarks;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table of 50 columns on a real server, a tenth of whose values are NULL. */
record SqlTable(String name, List<ColumnType> columns) {
  static SqlTable mixed(String name) {
    return new SqlTable(name, ColumnType.mixed(50));
  }

  String create() {
    return "CREATE TABLE "
        + name
        + " (id BIGINT PRIMARY KEY, "
        + each(i -> "c" + i + " " + columns.get(i).sqlType)
        + ")";
  }

  /** Returns MySQL's statements that create the table and give it some rows. */
  String createWith(int rows) {
    String ids =
        IntStream.rangeClosed(1, rows)
            .mapToObj(id -> "(" + id + ")")
            .collect(Collectors.joining(","));
    return create() + "; INSERT INTO " + name + " (id) VALUES " + ids + "; " + rewrite(0);
  }

  /** Returns the columns of a Flink SQL table. */
  String inFlink() {
    return "id BIGINT, "
        + each(i -> "c" + i + " " + columns.get(i).flinkType())
        + ", PRIMARY KEY (id) NOT ENFORCED";
  }

  /** Changes three columns. */
  String touch() {
    return "UPDATE "
        + name
        + " SET c2 = COALESCE(c2, 0) + 1, c3 = c3 + 0.01, c7 = CURRENT_TIMESTAMP(3)";
  }

  /** Changes every column but the key. */
  String rewrite(int version) {
    return "UPDATE "
        + name
        + " SET "
        + each(
            i ->
                "c%d = IF((id + %<d) %% 10 = 0, NULL, %s)"
                    .formatted(
                        i,
                        columns.get(i).sqlValue.replaceAll("\\bid\\b", "(id + " + version + ")")));
  }

  /** Inserts another table's rows, under keys from {@code firstId + 1}. */
  String copy(SqlTable from, long firstId) {
    return "INSERT INTO "
        + name
        + " SELECT id + "
        + firstId
        + ", "
        + each(i -> "c" + i)
        + " FROM "
        + from.name;
  }

  /** Selects the rows with a hash of each id in its place. */
  String byText() {
    return "SELECT MD5(id), " + each(i -> "c" + i) + " FROM " + name + " ORDER BY 1";
  }

  /** Returns Postgres's statements that create the table and give it some rows. */
  String createInPostgresWith(int rows) {
    return "CREATE TABLE %s (id BIGINT PRIMARY KEY, %s); ALTER TABLE %1$s REPLICA IDENTITY FULL; INSERT INTO %1$s SELECT id, %s FROM generate_series(1, %d) id"
        .formatted(
            name,
            each(i -> "c" + i + " " + columns.get(i).postgresType()),
            each(
                i ->
                    "CASE WHEN (id + %d) %% 10 > 0 THEN %s END"
                        .formatted(i, columns.get(i).postgresValue())),
            rows);
  }

  /** Changes every column but the key. */
  String rewriteInPostgres(int version) {
    return "UPDATE "
        + name
        + " SET "
        + each(
            i ->
                "c%d = CASE WHEN (id + %<d) %% 10 > 0 THEN %s END"
                    .formatted(
                        i,
                        columns
                            .get(i)
                            .postgresValue()
                            .replaceAll("\\bid\\b", "(id::int + " + version + ")")));
  }

  private String each(IntFunction<String> column) {
    return IntStream.range(1, columns.size()).mapToObj(column).collect(Collectors.joining(", "));
  }
}
