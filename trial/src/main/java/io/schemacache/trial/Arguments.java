package io.schemacache.trial;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
    name = "java -jar schema-cache-trial.jar",
    sortOptions = false,
    usageHelpWidth = 100,
    description =
        "Reads a stretch of your database's log with the stock source and with Schema Cache, compares every event, and times both. It never starts the sink, and writes to no table.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The events are identical.",
      "1:They differ.",
      "2:The trial could not run, or had no change to compare."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class Arguments {
  @Parameters(paramLabel = "PIPELINE", description = "Your pipeline's YAML file, as it is.")
  Path pipeline;

  @Option(
      names = "--cdc-home",
      paramLabel = "FOLDER",
      required = true,
      defaultValue = "${env:FLINK_CDC_HOME}",
      description = "Flink CDC's folder. Default: $FLINK_CDC_HOME.")
  Path cdcHome;

  @Option(
      names = "--flink-home",
      paramLabel = "FOLDER",
      required = true,
      defaultValue = "${env:FLINK_HOME}",
      description = "Flink's folder. Default: $FLINK_HOME.")
  Path flinkHome;

  @Option(
      names = "--jar",
      paramLabel = "JAR",
      description = "A jar that is in neither lib folder, such as MySQL's driver. May be repeated.")
  List<Path> jars = new ArrayList<>();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description =
          "Collect changes for at most this long. Default: 60, or 600 with --changes or --from.")
  private @Nullable Integer seconds;

  @Option(
      names = "--changes",
      paramLabel = "N",
      description = "Stop collecting after this many changes.")
  long changes = Long.MAX_VALUE;

  @Option(
      names = "--from",
      paramLabel = "FILE:POSITION",
      converter = BinlogPosition.Converter.class,
      description =
          "MySQL only: read what is in the binlog already, from here. Example: binlog.000042:4.")
  @Nullable BinlogPosition from;

  @Option(
      names = "--to",
      paramLabel = "FILE:POSITION",
      converter = BinlogPosition.Converter.class,
      description = "Where that ends. Default: the binlog's present end.")
  @Nullable BinlogPosition to;

  @Option(names = "--json", description = "Print the report as JSON.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this.")
  boolean help;

  private Arguments() {}

  static Arguments parse(String[] words) throws CannotRun {
    Arguments parsed;
    try {
      parsed = CommandLine.populateCommand(new Arguments(), words);
    } catch (ParameterException e) {
      throw new CannotRun(e.getMessage() + ". See --help.");
    }
    if (parsed.changes < 1 || parsed.seconds() < 1) {
      throw new CannotRun(
          (parsed.changes < 1 ? "--changes" : "--seconds") + " must be at least 1.");
    }
    if (parsed.to != null && (parsed.from == null || parsed.from.isAtOrAfter(parsed.to))) {
      throw new CannotRun("--to needs a --from that comes before it.");
    }
    return parsed;
  }

  int seconds() {
    return seconds != null ? seconds : changes == Long.MAX_VALUE && from == null ? 60 : 600;
  }
}
