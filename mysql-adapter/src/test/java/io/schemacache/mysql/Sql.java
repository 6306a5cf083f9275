package io.schemacache.mysql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Statements that the pipeline tests share. */
final class Sql {
  /**
   * The rows of {@code setup.sql}, and the changes of {@code changes.sql}, with the last marker.
   */
  static final int CAPTURE_SNAPSHOT = 5;

  static final int CAPTURE_TOTAL = 23;

  private Sql() {}

  static String capture(String file) throws IOException {
    return Files.readString(Path.of("src/test/resources/capture", file));
  }

  /** Creates a database with the table {@code t}, and that many rows. */
  static String database(String name, int rows) {
    return "CREATE DATABASE "
        + name
        + "; USE "
        + name
        + "; CREATE TABLE t (id INT PRIMARY KEY, n INT, label VARCHAR(20) DEFAULT 'x',"
        + " price DECIMAL(10,2), body BLOB, seen TIMESTAMP(6) NULL); "
        + insert(name, 1, rows);
  }

  static String insert(String database, int first, int last) {
    return "INSERT INTO "
        + database
        + ".t VALUES "
        + IntStream.rangeClosed(first, last)
            .mapToObj(
                id ->
                    "(%d, %<d, 'row %<d', %<d.25, 'blob number %<d', FROM_UNIXTIME(1700000000.%<d))"
                        .formatted(id))
            .collect(Collectors.joining(","));
  }
}
