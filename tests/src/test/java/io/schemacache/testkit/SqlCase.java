package io.schemacache.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A file of {@code mysql-cases} or {@code postgres-cases}. The former's README explains its lines.
 */
public record SqlCase(String database, String setUp, String changes) {
  public static List<SqlCase> in(String folder) throws IOException {
    List<SqlCase> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources", folder))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).sorted().toList()) {
        String name = file.getFileName().toString().replace(".sql", "");
        if (name.matches(System.getProperty("cases.only", ".*"))) {
          cases.add(of(name.replace('-', '_'), Files.readString(file)));
        }
      }
    }
    return cases;
  }

  public static SqlCase of(String database, String text) {
    String[] halves = text.replace("$DB", database).split("-- @start\n", 2);
    return new SqlCase(database, halves[0], halves[1]);
  }

  /** Returns the rest of each line that starts with {@code -- @word}. */
  public List<String> lines(String word) {
    return setUp
        .lines()
        .filter(line -> (line + " ").startsWith("-- @" + word + " "))
        .map(line -> line.substring(4 + word.length()).strip())
        .toList();
  }

  /** The same, for lines of the form {@code key: value}. */
  public Map<String, String> pairs(String word) {
    return lines(word).stream()
        .map(line -> line.split(": ", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  public void setUp(Statement session) throws SQLException {
    run(setUp, session);
  }

  /** Runs the changes, between the first {@code sync} and the last. */
  public void play(Statement session, RunnableWithException sync, RunnableWithException replay)
      throws Exception {
    sync.run();
    for (String part : changes.split("(?m)(?=^-- @)", -1)) {
      if (part.startsWith("-- @sync")) {
        sync.run();
      } else if (part.startsWith("-- @replay")) {
        replay.run();
      }
      run(part, session);
    }
    sync.run();
  }

  private static void run(String text, Statement session) throws SQLException {
    String statements = text.replaceAll("(?m)^--.*", "").strip();
    if (!statements.isEmpty()) {
      // A later statement's failure shows only when its result is taken.
      for (boolean rows = session.execute(statements); rows || session.getUpdateCount() != -1; ) {
        rows = session.getMoreResults();
      }
    }
  }

  @Override
  public String toString() {
    return database;
  }
}
