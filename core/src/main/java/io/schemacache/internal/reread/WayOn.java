package io.schemacache.internal.reread;

import static java.util.Objects.requireNonNull;

import io.debezium.relational.TableId;
import io.schemacache.internal.declared.DeclarationRules;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Stop;
import java.util.List;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Completes a {@link Stop} that asks for a table to be read again, with how this job does that. */
public final class WayOn {
  private final CacheOptions options;
  private final @Nullable Rereadable source;

  /** Takes null for a job that cannot read one table again. */
  public WayOn(CacheOptions options, @Nullable Rereadable source) {
    this.options = options;
    this.source = source;
  }

  @SuppressWarnings("unchecked")
  public <T, S extends SourceSplit> SourceReader<T, S> around(SourceReader<T, S> reader) {
    return Forwarding.to(SourceReader.class, reader)
        .on(
            "pollNext",
            (arguments, call) -> {
              try {
                return call.call();
              } catch (Exception e) {
                throw ExceptionUtils.findThrowable(e, Stop.class)
                    .filter(stop -> !stop.tablesToRead().isEmpty())
                    .<Exception>map(this::complete)
                    .orElse(e);
              }
            })
        .build();
  }

  public Stop complete(Stop stop) {
    if (stop.tablesToRead().isEmpty()) {
      return stop;
    }
    Stop whole =
        new Stop(
            stop.explanation
                + "\n"
                + (source == null
                    ? "This job cannot read one table alone, so start it anew, with a snapshot and no savepoint. Empty the sink's tables first if rows may have been deleted."
                    : reread(source, stop.tablesToRead())));
    whole.setStackTrace(stop.getStackTrace());
    return whole;
  }

  private String reread(Rereadable connector, List<String> tables) {
    String behavior = options.stockSetting(DeclarationRules.BEHAVIOR_OPTION, "lenient");
    String emptying =
        !DeclarationRules.CAN_TRUNCATE
            ? "Empty the sink's table first, or deleted rows stay there: this release of Flink CDC has no event for that. "
            : behavior.matches("(?i)(try_)?evolve")
                ? ""
                : String.format(
                    "Empty the sink's table first, or deleted rows stay there: with %s: %s, the pipeline drops the event that would. ",
                    DeclarationRules.BEHAVIOR_OPTION, behavior);
    return emptying
        + "To read it again, restore the job from its last checkpoint with this line in its source:\n  "
        + new RereadList(requireNonNull(options.rereadTables()))
            .lineWith(tables.stream().map(WayOn::idOf).map(connector::nameInOptions));
  }

  /** A pipeline's name for a Postgres table can start with its database. */
  static TableId idOf(String name) {
    String[] parts = name.split("\\.", -1);
    return new TableId(null, parts[parts.length - 2], parts[parts.length - 1]);
  }
}
