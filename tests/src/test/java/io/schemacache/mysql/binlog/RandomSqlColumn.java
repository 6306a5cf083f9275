package io.schemacache.mysql.binlog;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every MySQL column type, with a source of ordinary and extreme literals for it. */
public record RandomSqlColumn(String type, Function<Random, String> values) {
  /** The first kinds have no length field wider than two bytes. */
  static final int SHORT_KINDS = 26;

  public static final int KINDS = 32;

  private static final List<String> CHARSETS =
      List.of(
          "utf8mb4", "utf8mb3", "latin1", "ascii", "gbk", "gb18030", "big5", "sjis", "ucs2",
          "utf16", "utf16le", "utf32", "cp1251", "euckr", "binary");

  public static RandomSqlColumn of(int kind, Random random) {
    int digits = random.nextInt(7);
    return switch (kind) {
      case 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 -> integer(kind / 2, kind % 2 == 1, random);
      case 10 ->
          new RandomSqlColumn(
              pick(random, "BOOLEAN", "TINYINT(1)", "BIT(1)"), r -> pick(r, "0", "1", "2", "-1"));
      case 11 ->
          new RandomSqlColumn(
              pick(random, "FLOAT", "FLOAT UNSIGNED", "FLOAT(7,3)", "FLOAT(30)"),
              RandomSqlColumn::real);
      case 12 ->
          new RandomSqlColumn(
              pick(random, "DOUBLE", "REAL", "DOUBLE(12,4)"), RandomSqlColumn::real);
      case 13, 14 -> decimal(1 + random.nextInt(18), random);
      case 15 -> decimal(19 + random.nextInt(47), random);
      case 16 -> new RandomSqlColumn("DATE", r -> "'" + date(r) + "'");
      case 17, 18 ->
          new RandomSqlColumn(
              "DATETIME(" + (kind == 17 ? digits / 2 : 3 + (digits + 1) / 2) + ")",
              r -> "'" + date(r) + " " + time(r, 24) + "'");
      case 19 ->
          new RandomSqlColumn(
              "TIMESTAMP(" + digits + ")",
              r ->
                  r.nextInt(9) == 0
                      ? "0"
                      : "FROM_UNIXTIME("
                          + (r.nextInt(9) == 0
                              ? pick(r, "1", "2147483646")
                              : r.nextInt(Integer.MAX_VALUE))
                          + fraction(r)
                          + ")");
      case 20 ->
          new RandomSqlColumn(
              "TIME(" + digits + ")",
              r -> "'" + pick(r, "", "", "-") + time(r, r.nextBoolean() ? 2 : 839) + "'");
      case 21 -> new RandomSqlColumn("YEAR", r -> pick(r, "0", "1901", "2155", "69", "2024"));
      case 22 ->
          new RandomSqlColumn(
              "BIT(" + (2 + random.nextInt(63)) + ")",
              r -> Long.toUnsignedString(r.nextLong() >>> r.nextInt(64)));
      case 23 -> options(random);
      case 24 -> text(pick(random, "CHAR(1)", "CHAR(63)", "CHAR(64)", "CHAR(255)"), random);
      case 25 ->
          text(
              pick(
                  random,
                  "VARCHAR(9)",
                  "VARCHAR(63)",
                  "VARCHAR(64)",
                  "VARCHAR(255)",
                  "VARCHAR(256)"),
              random);
      case 26 -> text(pick(random, "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT"), random);
      case 27 ->
          new RandomSqlColumn(
              pick(random, "BINARY(5)", "VARBINARY(20)", "VARBINARY(300)"), RandomSqlColumn::bytes);
      case 28 ->
          new RandomSqlColumn(
              pick(random, "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB"), RandomSqlColumn::bytes);
      case 29 ->
          new RandomSqlColumn(
              "JSON",
              r ->
                  pick(
                      r,
                      "'null'",
                      "'{}'",
                      "'[1, 2.5, \"河\", {\"a\": true}]'",
                      "JSON_OBJECT('n', " + r.nextLong() + ")"));
      case 30 ->
          new RandomSqlColumn("POINT", r -> "POINT(" + r.nextInt(90) + ", " + r.nextDouble() + ")");
      default ->
          new RandomSqlColumn(
              pick(random, "GEOMETRY", "LINESTRING"),
              r -> "LINESTRING(POINT(0, 0), POINT(" + r.nextInt(9) + ", 1))");
    };
  }

  private static RandomSqlColumn integer(int size, boolean unsigned, Random random) {
    int bits = new int[] {8, 16, 24, 32, 64}[size];
    return new RandomSqlColumn(
        List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT").get(size)
            + (unsigned ? pick(random, " UNSIGNED", " UNSIGNED ZEROFILL") : ""),
        r -> {
          long top =
              new long[] {
                    0,
                    -1,
                    Long.MIN_VALUE,
                    Long.MAX_VALUE,
                    r.nextLong(),
                    r.nextLong() >> r.nextInt(64)
                  }
                  [r.nextInt(6)];
          return unsigned
              ? Long.toUnsignedString(top >>> (64 - bits))
              : Long.toString(top >> (64 - bits));
        });
  }

  private static RandomSqlColumn decimal(int precision, Random random) {
    int scale = random.nextInt(Math.min(30, precision) + 1);
    BigInteger limit = BigInteger.TEN.pow(precision);
    return new RandomSqlColumn(
        "DECIMAL(" + precision + "," + scale + ")",
        r -> {
          BigInteger digits =
              r.nextInt(5) == 0
                  ? limit.subtract(BigInteger.ONE)
                  : new BigInteger(r.nextInt(precision * 4), r).mod(limit);
          return new BigDecimal(r.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
        });
  }

  private static RandomSqlColumn options(Random random) {
    boolean set = random.nextBoolean();
    int count = set ? 1 + random.nextInt(64) : random.nextBoolean() ? 3 : 300;
    return new RandomSqlColumn(
        IntStream.range(0, count)
            .mapToObj(i -> "'o" + i + "'")
            .collect(Collectors.joining(",", set ? "SET(" : "ENUM(", ")")),
        r ->
            set
                ? Long.toUnsignedString(r.nextLong() >>> (64 - count))
                : Integer.toString(r.nextInt(count + 1)));
  }

  private static RandomSqlColumn text(String type, Random random) {
    return new RandomSqlColumn(
        type
            + " CHARSET "
            + CHARSETS.get(random.nextInt(random.nextBoolean() ? 1 : CHARSETS.size())),
        r ->
            "'"
                + Stream.generate(() -> pick(r, "a", "word ", "é€", "河流", "😀", "я", "\\0"))
                    .limit(r.nextInt(r.nextInt(20) == 0 ? 150 : 6))
                    .collect(Collectors.joining())
                + "'");
  }

  private static String real(Random random) {
    return pick(
        random,
        "0",
        "-0e0",
        "1e-38",
        "3.4e38",
        "-1.7e308",
        Double.toString(random.nextGaussian() * 1000),
        Double.toString(random.nextDouble()));
  }

  private static String date(Random random) {
    return random.nextInt(3) > 0
        ? LocalDate.ofEpochDay(random.nextLong(-719_162, 2_932_896)).toString()
        : pick(
            random,
            "0000-00-00",
            "2020-00-01",
            "2020-01-00",
            "0000-01-01",
            "0001-01-01",
            "0069-12-31",
            "0099-12-31",
            "0100-01-01",
            "1582-10-10",
            "1969-12-31",
            "9999-12-31");
  }

  private static String time(Random random, int hours) {
    return random.nextInt(hours)
        + ":"
        + random.nextInt(60)
        + ":"
        + random.nextInt(60)
        + fraction(random);
  }

  private static String fraction(Random random) {
    return "."
        + Integer.toString(1_000_000 + random.nextInt(1_000_000))
            .substring(1, 2 + random.nextInt(6));
  }

  private static String bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(20) == 0 ? 400 : 12)];
    random.nextBytes(bytes);
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
