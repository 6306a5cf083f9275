package io.schemacache.trial;

import java.io.PrintStream;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A trial's steps, from top to bottom. */
final class Trial {
  private final Arguments arguments;
  private final Installation installation;
  private final Server server;
  private final PrintStream progress;

  // Guarded by this, against the shutdown hook.
  private @Nullable ReadingProcess running;
  private boolean mayHoldSlot;
  private volatile boolean interrupted;

  private Trial(Arguments arguments, Server server, PrintStream progress) throws Exception {
    this.arguments = arguments;
    this.installation = new Installation(arguments);
    this.server = server;
    this.progress = progress;
  }

  /** {@link Main} calls this, in a loader that has Flink. Returns the exit code. */
  static int run(String[] words, PrintStream out, PrintStream err) throws Exception {
    Arguments arguments = Arguments.parse(words);
    PipelineFile pipeline = new PipelineFile(arguments.pipeline);
    if (arguments.from != null && !pipeline.type.equals("mysql")) {
      throw new CannotRun(
          "--from is for MySQL: Postgres cannot read its log from before a slot was made.");
    }
    Server server =
        pipeline.type.equals("mysql")
            ? new MySqlServer(pipeline, arguments.from, arguments.to)
            : new PostgresServer(pipeline);
    try {
      Report report = new Trial(arguments, server, err).compare();
      out.print(arguments.json ? JsonReport.of(report) : TextReport.of(report));
      return report.verdict.exitCode;
    } catch (SQLException e) {
      throw new CannotRun("The server refused: " + Failure.withText(e, pipeline.options));
    }
  }

  private Report compare() throws Exception {
    Iterable<String> steps = server.check();
    progress.println("On " + server.pipeline.options.get("hostname") + ", the trial will:");
    steps.forEach(step -> progress.println("  - " + step));
    progress.println("It starts no sink, and writes to no table.");
    Survey survey = server.survey();
    if (survey.tables.isEmpty()) {
      throw new CannotRun(
          "No table that user "
              + server.pipeline.options.get("username")
              + " can see matches the source's tables: "
              + server.pipeline.options.get("tables"));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
    Reading first = server.noteStart(arguments.seconds(), arguments.changes);
    Result found = read("Collecting changes", first);
    if (found.failure != null) {
      return compareWithoutStock(survey, first, found);
    }
    if (found.changes == 0) {
      return Report.without(survey, "No captured table had a change, so nothing was compared.");
    }
    Survey before = server.survey();
    Result stock = read("Reading them with the stock source", first.again(false, found));
    if (stock.failure != null) {
      return Report.without(
          survey, "The stock source could not read the range again: " + stock.failure);
    }
    Reading cached = first.again(true, found);
    Result ours = read("Reading them with Schema Cache", cached);
    if (ours.stop != null) {
      return Report.without(survey, ours.stop);
    }
    Report report = Report.of(survey, stock, ours);
    if (report.verdict == Verdict.DIFFERENT && ours.failure == null) {
      // A fix gives changes or values that stock does not. Only the speed-ups must make no
      // difference.
      Result fixed = read("Reading them with the fixes alone", cached.withoutSpeedUps());
      Report corrected = Report.corrected(survey, stock, fixed, ours);
      report = corrected.verdict == Verdict.IDENTICAL ? corrected : report;
    }
    if (report.verdict == Verdict.DIFFERENT && !before.tables.equals(server.survey().tables)) {
      return Report.without(
          survey,
          "A table was altered between the two readings, so they cannot be compared. Try again.");
    }
    return report;
  }

  /** Stock fails on some tables that we correct. Only the fixes alone can then be compared with. */
  private Report compareWithoutStock(Survey survey, Reading first, Result stock) throws Exception {
    String failed = "The stock source failed after " + stock.changes + " changes: " + stock.failure;
    Result found = read("Collecting changes with Schema Cache", first.withCache());
    if (found.failure != null || found.changes <= stock.changes) {
      return Report.without(survey, found.stop == null ? failed : failed + ". " + found.stop);
    }
    Reading cached = first.again(true, found);
    return Report.corrected(
        survey,
        stock,
        read("Reading them with the fixes alone", cached.withoutSpeedUps()),
        read("Reading them with Schema Cache", cached));
  }

  private Result read(String step, Reading reading) throws Exception {
    AtomicInteger ticks = new AtomicInteger();
    Result result;
    try {
      result =
          start(reading)
              .await(
                  changes -> {
                    if (ticks.getAndIncrement() % 5 == 0) {
                      progress.printf(
                          Locale.ROOT,
                          "%s: %,d%s%n",
                          step,
                          changes,
                          reading.changes == Long.MAX_VALUE
                              ? ""
                              : String.format(Locale.ROOT, " of %,d", reading.changes));
                    }
                  });
    } catch (CannotRun e) {
      throw interrupted ? new CannotRun("Interrupted.") : e;
    } finally {
      cleanUp();
    }
    if (result.refusal != null) {
      throw new CannotRun(
          "The "
              + (reading.cached ? "cached" : "stock")
              + " source did not start: "
              + result.refusal);
    }
    return result;
  }

  private synchronized ReadingProcess start(Reading reading) throws Exception {
    if (interrupted) {
      throw new CannotRun("Interrupted.");
    }
    mayHoldSlot = true;
    server.beforeReading();
    running = new ReadingProcess(installation, reading);
    return running;
  }

  /** Ends the reader first, which would create its slot anew. */
  private synchronized void cleanUp() throws SQLException, InterruptedException {
    if (running != null) {
      running.end();
    }
    if (mayHoldSlot) {
      server.afterReading();
      mayHoldSlot = false;
    }
  }

  private synchronized void interrupt() {
    interrupted = true;
    try {
      cleanUp();
    } catch (SQLException | InterruptedException e) {
      progress.println(
          "The trial's slot, named above, could not be dropped. Drop it, or run the trial again.");
    }
  }
}
