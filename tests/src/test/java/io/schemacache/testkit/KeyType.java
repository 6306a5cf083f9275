package io.schemacache.testkit;

import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A type of primary key. Neither a key's text nor its order follows the row's number.
 *
 * @param literal gives each number up to 90,000 a key of its own, in SQL
 */
public record KeyType(String sql, IntFunction<String> literal) {
  public static final KeyType NUMBER = new KeyType("INT", Integer::toString);
  private static final String LETTERS = "aBcDeFgz_éÖ-ß9";

  /** Returns the types that a server has. Some builds of Postgres lack ICU's collations. */
  public static List<KeyType> of(DatabaseServer server) throws SQLException {
    boolean mysql = server.type().equals("mysql");
    boolean hasIcu =
        !mysql
            && !server
                .query(
                    "SELECT 1 FROM pg_collation WHERE collprovider = 'i' AND collname = 'en-x-icu'")
                .isEmpty();
    return all(mysql).stream().filter(type -> hasIcu || !type.sql.contains("-icu")).toList();
  }

  private static List<KeyType> all(boolean mysql) {
    return mysql
        ? List.of(
            new KeyType("BINARY(16)", "UNHEX(MD5(%d))"::formatted),
            text("VARCHAR(12)"),
            new KeyType("CHAR(32)", "MD5(%d)"::formatted),
            text("VARCHAR(12) COLLATE utf8mb4_bin"),
            text("VARCHAR(12) COLLATE utf8mb4_unicode_ci"),
            text("CHAR(12) CHARACTER SET latin1 COLLATE latin1_german2_ci"),
            text("VARCHAR(12) CHARACTER SET utf16"),
            new KeyType("VARBINARY(16)", "UNHEX(LEFT(MD5(%d), 12 + %<d %% 3 * 2))"::formatted),
            date(),
            time("DATETIME(3)", ""),
            time("DATETIME(6)", ""),
            time("TIMESTAMP(3)", ""),
            new KeyType(
                "TIME(3)", id -> "'" + LocalTime.ofNanoOfDay(900_000_000L * scattered(id)) + "'"),
            new KeyType("DECIMAL(9, 2)", id -> scattered(id) + " / 4.0 - 900"))
        : List.of(
            new KeyType("uuid", "md5('%d')::uuid"::formatted),
            text("text COLLATE \"en-x-icu\""),
            new KeyType("char(32)", "md5('%d')"::formatted),
            text("text"),
            text("varchar(12) COLLATE \"sv-x-icu\""),
            date(),
            time("timestamp(3)", ""),
            time("timestamp", ""),
            time("timestamptz", "+02"),
            new KeyType(
                "time(3)", id -> "'" + LocalTime.ofNanoOfDay(900_000_000L * scattered(id)) + "'"),
            new KeyType("numeric", id -> scattered(id) + " * 0.25 - 900"),
            new KeyType("numeric(9, 2)", id -> scattered(id) + " * 0.25 - 900"));
  }

  private static KeyType text(String sql) {
    return new KeyType(sql, id -> "'%c%03d'".formatted(LETTERS.charAt(id % LETTERS.length()), id));
  }

  private static KeyType date() {
    return new KeyType("DATE", id -> "'" + LocalDate.of(1900, 1, 1).plusDays(scattered(id)) + "'");
  }

  private static KeyType time(String sql, String zone) {
    LocalDateTime first = LocalDateTime.of(2001, 1, 1, 0, 0);
    return new KeyType(
        sql,
        id ->
            "'%tF %<tT.%<tL%s'"
                .formatted(first.plus(Duration.ofMillis(7_000_250L * scattered(id))), zone));
  }

  private static int scattered(int id) {
    return (int) (id * 7919L % 90_001);
  }

  @Override
  public String toString() {
    return sql;
  }
}
