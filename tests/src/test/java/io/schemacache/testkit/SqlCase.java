package io.schemacache.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * A file of {@code mysql-cases} or {@code postgres-cases}. The former's README explains its lines.
 */
public record SqlCase(String database, String setUp, String changes) {
  public static SqlCase read(Path file) throws IOException {
    String database = file.getFileName().toString().replace(".sql", "").replace('-', '_');
    String[] halves = Files.readString(file).replace("$DB", database).split("-- @start\n", 2);
    return new SqlCase(database, halves[0], halves[1]);
  }

  /** Returns the statements before the start. */
  public String setUpSql() {
    return setUp.replaceAll("(?m)^--.*", "").strip();
  }

  public Map<String, String> options() {
    return setUp
        .lines()
        .filter(line -> line.startsWith("-- @option "))
        .map(line -> line.substring("-- @option ".length()).split(": ", 2))
        .collect(Collectors.toMap(option -> option[0], option -> option[1]));
  }

  /** Runs the changes, once both jobs are past their snapshots. */
  public void play(
      SideBySide both, ThrowingConsumer<String, Exception> server, RunnableWithException replay)
      throws Exception {
    both.sync();
    for (String part : changes.split("(?m)(?=^-- @)", -1)) {
      if (part.startsWith("-- @sync")) {
        both.sync();
      } else if (part.startsWith("-- @replay")) {
        replay.run();
      }
      String statements = part.replaceAll("(?m)^--.*", "").strip();
      if (!statements.isEmpty()) {
        server.accept(statements);
      }
    }
  }
}
