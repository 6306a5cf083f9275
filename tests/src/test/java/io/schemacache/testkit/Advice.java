package io.schemacache.testkit;

import java.sql.SQLException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.TableId;

/** Does what a stop's message says, to the letter. */
public record Advice(String message) {
  private static final Pattern LINE =
      Pattern.compile("(?m)^  (schema-cache\\.reread-tables): (.*)$");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "ALTER (TABLE|PUBLICATION) \\S+ (REPLICA IDENTITY FULL|SET LOGGED|ADD TABLE \"[^,]*|SET \\(publish_generated_columns = stored\\))");

  public boolean hasLine() {
    return LINE.matcher(message).find();
  }

  /** Runs the message's statements, does what it asks of the sink, and pastes its line. */
  public Pipeline follow(Rig rig, Pipeline pipeline) throws SQLException {
    for (MatchResult statement : STATEMENT.matcher(message).results().toList()) {
      rig.server.execute(statement.group());
    }
    MatchResult line =
        LINE.matcher(message)
            .results()
            .findFirst()
            .orElseThrow(() -> new AssertionError("No line to paste in: " + message));
    if (message.contains("Empty the sink's table first")
        || message.contains("Drop the sink's table")) {
      Stream.of(line.group(2).split(",", -1))
          .forEach(table -> empty(pipeline, table.substring(table.lastIndexOf('.') + 1)));
    }
    return pipeline.set(line.group(1), line.group(2));
  }

  /**
   * Has a pipeline read some tables of the current database again, as the manual says for one that
   * evolves its sink.
   */
  public static Pipeline reread(Rig rig, Pipeline pipeline, String... tables) {
    if (!Release.atLeast("3.3")) {
      Stream.of(tables).forEach(table -> empty(pipeline, table));
    }
    String prefix = rig.server.database() + (rig.server.type().equals("mysql") ? "." : ".public.");
    return pipeline.set(
        "schema-cache.reread-tables",
        Stream.of(tables).map(table -> prefix + table).collect(Collectors.joining(",")));
  }

  static void empty(Pipeline pipeline, String table) {
    pipeline.recording.add(new DeclaredRows.Emptied(TableId.tableId(table)));
  }
}
