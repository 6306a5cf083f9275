package io.schemacache.benchmarks;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.mysql.binlog.BinlogReplay;
import io.schemacache.mysql.binlog.MadeUpEvents;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A made-up binlog with more and wider tables than the plans have room for. */
final class WideBinlog {
  private static final int COLUMNS = 1_000;
  private static final int TABLES = 5_000;
  private static final int CAPTURED_TABLES = 500;

  private WideBinlog() {}

  /** Plays one row for each table, and returns the replay. */
  static BinlogReplay play(BinlogReplay replay) throws IOException {
    replay.handle(
        MadeUpEvents.ddl(
            IntStream.range(0, COLUMNS)
                .mapToObj(i -> "c" + i + " INT")
                .collect(Collectors.joining(", ", "CREATE TABLE t0 (", ")"))));
    for (int table = 1; table < CAPTURED_TABLES; table++) {
      replay.handle(MadeUpEvents.ddl("CREATE TABLE t" + table + " LIKE t0"));
    }
    for (int table = 0; table < TABLES; table++) {
      for (byte[] event : MadeUpEvents.rowOfIntegers(table, COLUMNS)) {
        replay.handle(replay.decode(new ByteArrayInputStream(event)));
      }
    }
    return replay;
  }
}
