package io.schemacache.postgres.pgoutput;

import io.schemacache.testkit.Rig;
import io.schemacache.testkit.SqlCase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table of random types, and random statements on it, with the values at which each type's plain
 * form ends.
 */
public final class RandomPostgresTable {
  /**
   * A type, an expression for its common values, given a number {@code $} from 0 to 1, and its
   * boundary values.
   */
  private record Type(String sql, String common, List<String> odd) {}

  private static final String INSTANTS =
      "1582-12-31 23:59:59|1583-01-01 00:00:00|1677-01-01|1684-10-20|1969-12-31 23:59:59.999999|1970-01-01|2024-02-29 12:34:56.5|2255-03-14|2262-04-12 00:00:00.000001|9999-12-31 23:59:59|10000-01-01|0044-03-15 BC|0001-01-01|1900-01-01|infinity|-infinity";

  /** Those that a {@link RecordedCatalog} knows. */
  private static final List<Type> SCALARS =
      List.of(
          type("bool", "$ < 0.5", "t|f"),
          type("int2", "$ * 60000 - 30000", "-32768|32767|0"),
          type("int4", "$ * 4e9 - 2e9", "-2147483648|2147483647|0"),
          type(
              "int8",
              "$ * 4e15 - 2e15",
              "-9223372036854775808|9223372036854775807|999999999999999999|-1000000000000000000"),
          type("oid", "($ * 1e9)::int", "4294967295|0"),
          type("float4", "$ * 100 - 50", "NaN|Infinity|-0|1e-40|3.4e38"),
          type("float8", "$ * 100 - 50", "NaN|-Infinity|-0|5e-324|1e15|0.1|123456789012345.6"),
          type("numeric(12,2)", "$ * 1e6 - 5e5", "0|-0.01|9999999999.99|NaN"),
          type(
              "numeric(20,0)",
              "$ * 1e15",
              "99999999999999999999|999999999999999999|-99999999999999999"),
          type("numeric(38,10)", "$", "-0.0000000001|1234567890123456789012345678.9"),
          type("numeric", "$ * 1000", "NaN|100|1.500|0.000"),
          type("money", "($ * 900)::numeric", "-1.5|1234567.89|0"),
          type("text", "md5($::text)", "|河流😀|é|NULL| a b "),
          type("text", "CASE WHEN $ < 0.2 THEN repeat(md5($::text), 80) ELSE 'short' END", "x"),
          type("varchar(9)", "left(md5($::text), 9)", "|é"),
          type("char(5)", "left(md5($::text), 3)", "|abcde"),
          type(
              "bytea",
              "decode(repeat(md5($::text), CASE WHEN $ < 0.1 THEN 200 ELSE 1 END), 'hex')",
              "|\\x00ff"),
          type("bit(1)", "($ < 0.5)::int", "0|1"),
          type("bit(11)", "($ * 2000)::int", "10000000001"),
          type("varbit", "($ * 200)::int::bit(9)", "|1"),
          type("date", "date '1950-01-01' + ($ * 40000)::int", INSTANTS),
          type("time", "time '00:00' + $ * interval '1 day'", "24:00|00:00|23:59:59.999999"),
          type("time(2)", "time '00:00' + $ * interval '1 day'", "24:00"),
          type("timetz", "timetz '00:00+05:30' + $ * interval '1 day'", "00:00-12|23:59:59.5+00"),
          type("timestamp", "timestamp '1950-01-01' + $ * interval '40000 days'", INSTANTS),
          type("timestamp(0)", "timestamp '1950-01-01' + $ * interval '40000 days'", INSTANTS),
          type("timestamp(3)", "timestamp '1950-01-01' + $ * interval '40000 days'", INSTANTS),
          type("timestamptz", "timestamptz '1950-01-01' + $ * interval '40000 days'", INSTANTS),
          type("timestamptz(3)", "timestamptz '2020-01-01' + $ * interval '4000 days'", INSTANTS),
          type("uuid", "md5($::text)", "00000000-0000-0000-0000-000000000000"),
          type("json", "'[' || $ || ']'", "null|{}"),
          type("point", "point($, 1)", "(0,0)"));

  private static final List<Type> OTHERS =
      List.of(
          type("jsonb", "'{\"a\": ' || $ || '}'", "null|\"é\""),
          type("xml", "'<a>' || $ || '</a>'", "<b/>"),
          type("interval", "$ * interval '400 days'", "-1 day +02:00|0|1 year 2 mons"),
          type("inet", "'10.0.0.' || ($ * 200)::int", "::1|10.0.0.0/8"),
          type("cidr", "'10.' || ($ * 200)::int || '.0.0/16'", "::/0"),
          type("macaddr", "left(md5($::text), 12)", "00:00:00:00:00:00"),
          type("int4range", "int4range(0, ($ * 99)::int)", "empty|(,)"),
          type("tstzrange", "tstzrange('2020-01-01', NULL)", "empty"),
          type("mood", "CASE WHEN $ < 0.5 THEN 'sad' ELSE 'happy' END", "sad"),
          type("code", "left(md5($::text), 5)", "a"),
          type("moment", "timestamp '2000-01-01' + $ * interval '400 days'", INSTANTS),
          type("amount", "$ * 1000", "0"),
          type("citext", "md5($::text)", "Ab"),
          type("hstore", "hstore('k', $::text)", "|a=>NULL"),
          type("ltree", "'a.b' || ($ * 99)::int", "a"),
          type("tsvector", "md5($::text)", "a b"),
          type("pair", "ROW(1, $::text)", "(,)"),
          type("box", "box(point(0, 0), point($, 1))", "(1,1),(0,0)"),
          type("name", "md5($::text)", "a"),
          type("\"char\"", "'c'", "a"),
          type("int4[]", "ARRAY[($ * 99)::int, 2]", "{}|{1,NULL}"),
          type("text[]", "ARRAY[md5($::text), 'a b']", "{}|{NULL}"),
          type("numeric(6,2)[]", "ARRAY[$ * 99]", "{}"),
          type("timestamptz[]", "ARRAY[timestamptz '2020-01-01' + $ * interval '99 days']", "{}"),
          type("mood[]", "ARRAY['sad']", "{}"));

  static final String TYPES =
      "CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION ltree; CREATE TYPE mood AS ENUM ('sad', 'happy'); CREATE DOMAIN code AS varchar(5); CREATE DOMAIN moment AS timestamptz(3); CREATE DOMAIN amount AS numeric(9,2); CREATE TYPE pair AS (a int, b text)";

  private final String name;
  private final Random random;
  private final List<Type> columns = new ArrayList<>();
  private final Set<Integer> required = new HashSet<>();

  /** Has some of all types, with defaults and constraints. */
  RandomPostgresTable(String name, Random random) {
    this.name = name;
    this.random = random;
    for (int i = random.nextInt(1, 16); i > 0; i--) {
      List<Type> from = random.nextInt(4) == 0 ? OTHERS : SCALARS;
      columns.add(from.get(random.nextInt(from.size())));
      if (random.nextInt(5) == 0) {
        required.add(columns.size());
      }
    }
  }

  /** Has every scalar type, nullable. */
  RandomPostgresTable(String name, long seed) {
    this.name = name;
    this.random = new Random(seed);
    columns.addAll(SCALARS);
  }

  /**
   * Returns a case with a table of every type that a pipeline can declare, and some random ones.
   *
   * @param alters whether DDL is to come between the writes
   */
  public static SqlCase caseOf(int seed, boolean alters) {
    Random random = new Random(seed);
    List<Type> declarable =
        Stream.concat(SCALARS.stream(), OTHERS.stream())
            .filter(type -> !type.sql().matches("timetz|tsvector|pair|box|name|mood\\[\\]"))
            .toList();
    StringBuilder setUp =
        new StringBuilder(
            alters && Rig.ROUTE == Rig.Route.YAML
                ? "-- @option schema-change.enabled: true\n"
                : "");
    StringBuilder changes = new StringBuilder();
    setUp.append(TYPES).append("; SELECT setseed(").append(seed / 1e6).append(");\n");
    for (int i = 0; i < 4; i++) {
      RandomPostgresTable table = new RandomPostgresTable("t" + i, random);
      table.columns.replaceAll(type -> declarable.get(random.nextInt(declarable.size())));
      table.required.removeIf(column -> table.columns.get(column - 1).sql().startsWith("numeric("));
      table.columns.addAll(i == 0 ? declarable : List.of());
      setUp.append(table.create("FULL")).append("; ").append(table.insert(1, 20)).append(";\n");
      for (int step = 1; step <= 4; step++) {
        changes
            .append(alters ? table.alter(declarable) : "")
            .append(table.insert(20 * step + 1, 10))
            .append("; ");
        changes.append(
            "UPDATE %s SET u = -u WHERE id %% 2 = 0; DELETE FROM %1$s WHERE id %% 9 = %d;\n"
                .formatted(table.name, step));
      }
    }
    return SqlCase.of("random" + seed, setUp + "-- @start\n" + changes);
  }

  /** Adds a column, or drops the last. */
  private String alter(List<Type> types) {
    if (columns.size() > 1 && random.nextBoolean()) {
      required.remove(columns.size());
      columns.remove(columns.size() - 1);
      return "ALTER TABLE %s DROP c%d; ".formatted(name, columns.size() + 1);
    }
    columns.add(types.get(random.nextInt(types.size())));
    return "ALTER TABLE %s ADD c%d %s; "
        .formatted(name, columns.size(), columns.get(columns.size() - 1).sql());
  }

  /** Takes FULL, DEFAULT, NOTHING or INDEX. */
  String create(String identity) {
    StringBuilder sql =
        new StringBuilder("CREATE TABLE " + name + " (id int PRIMARY KEY, u int NOT NULL, ");
    sql.append(
            each(
                i -> true,
                i ->
                    "c"
                        + i
                        + " "
                        + columns.get(i - 1).sql()
                        + (required.contains(i) ? " NOT NULL" : "")
                        + (required.contains(i + 1) ? " DEFAULT " + odd(i) : "")))
        .append("); ");
    for (int i = 1; i <= columns.size(); i++) {
      if (columns.get(i - 1).common().contains("repeat")) {
        sql.append("ALTER TABLE %s ALTER c%d SET STORAGE EXTERNAL; ".formatted(name, i));
      }
    }
    return sql
        + "CREATE UNIQUE INDEX %s_u ON %1$s (u); ALTER TABLE %1$s REPLICA IDENTITY %s"
            .formatted(name, identity.equals("INDEX") ? "USING INDEX " + name + "_u" : identity);
  }

  String insert(int first, int rows) {
    return "INSERT INTO %s SELECT g, g, %s FROM generate_series(%d, %d) g"
        .formatted(name, each(i -> true, this::value), first, first + rows - 1);
  }

  /**
   * Inserts rows, changes none, some and all of their columns and then a key, and deletes them:
   * five changes for each, and one more.
   */
  String changes(int rows) {
    return String.join(
        "; ",
        insert(1, rows),
        "UPDATE " + name + " SET u = u",
        "UPDATE "
            + name
            + " SET "
            + each(i -> i == 1 || random.nextInt(4) == 0, i -> "c" + i + " = " + value(i)),
        "UPDATE " + name + " SET " + each(i -> true, i -> "c" + i + " = " + value(i)),
        "UPDATE " + name + " SET id = -1, u = -1 WHERE id = 1",
        "DELETE FROM " + name);
  }

  private String value(int column) {
    Type type = columns.get(column - 1);
    String odd = type.odd().stream().map(text -> "'" + text + "'").collect(Collectors.joining(","));
    return "CASE WHEN random() < %s THEN NULL WHEN random() < 0.1 THEN (ARRAY[%s])[1 + floor(random() * %d)]::%s ELSE (%s)::%4$s END"
        .formatted(
            required.contains(column) ? "0" : "0.15",
            odd,
            type.odd().size(),
            type.sql(),
            type.common().replace("$", "random()"));
  }

  private String odd(int column) {
    List<String> odd = columns.get(column - 1).odd();
    return "'" + odd.get(random.nextInt(odd.size())) + "'";
  }

  private String each(IntPredicate chosen, IntFunction<String> column) {
    return IntStream.rangeClosed(1, columns.size())
        .filter(chosen)
        .mapToObj(column)
        .collect(Collectors.joining(", "));
  }

  private static Type type(String sql, String common, String odd) {
    return new Type(sql, common, List.of(odd.split("[|]", -1)));
  }
}
