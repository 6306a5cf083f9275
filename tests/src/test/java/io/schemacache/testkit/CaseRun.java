package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.util.ExceptionUtils;

/**
 * Runs a case through stock and through us, with the database as the oracle. Our sink must be right
 * whenever the job has caught up, until the job stops as the case says. If stock's sink is right
 * too, both jobs must have given the same bytes.
 */
public final class CaseRun {
  /**
   * Null for the route's own way. Only YAML declares tables: Java has a user's own deserializer.
   */
  private final Api api;

  private final String output;

  private final Rig rig;
  private final SqlCase example;
  private final Map<Judge, Cluster.Job> jobs = new LinkedHashMap<>();
  private final List<Integer> snapshotEvents = new ArrayList<>();

  private String firstCheckpoint;

  private CaseRun(Rig rig, Api api, SqlCase example) {
    this.api = api;
    this.output =
        api != null
            ? api.output()
            : Rig.ROUTE == Rig.Route.YAML || Rig.ROUTE == Rig.Route.DECLARED ? "yaml" : "own";
    this.rig = rig;
    this.example = example;
  }

  /** Takes the test's changes to both pipelines, and its own checks of our job if that has run. */
  public static void run(
      Rig rig, SqlCase example, Consumer<Pipeline> edit, Consumer<Cluster.Job> check)
      throws Exception {
    run(rig, null, example, edit, check);
  }

  static void run(
      Rig rig, Api api, SqlCase example, Consumer<Pipeline> edit, Consumer<Cluster.Job> check)
      throws Exception {
    rig.create(example.database(), "SELECT 1");
    try (Connection connection = rig.server.connect();
        Statement session = connection.createStatement()) {
      session.execute(rig.server.type().equals("mysql") ? "USE " + example.database() : "SELECT 1");
      example.setUp(session);
      CaseRun run = new CaseRun(rig, api, example);
      try {
        run.play(session, edit, check);
      } finally {
        run.jobs.values().forEach(Cluster.Job::close);
      }
    }
  }

  private void play(Statement session, Consumer<Pipeline> edit, Consumer<Cluster.Job> check)
      throws Exception {
    // A lenient sink, which is the default, does not follow all DDL.
    String behavior =
        example.changes().matches("(?s).*(ALTER|RENAME|DROP|TRUNCATE) .*") ? "evolve" : "lenient";
    Pipeline stocks = rig.pipeline(false).behavior(behavior);
    Pipeline ours = rig.pipeline(true).behavior(behavior);
    if (!linesOf("refused").isEmpty()) {
      Throwable refusal =
          catchThrowable(
              () -> {
                start(ours, edit);
                throw new IllegalStateException(jobs.values().iterator().next().awaitFailure());
              });
      assertThat(ExceptionUtils.stringifyException(refusal))
          .contains(linesOf("refused").get(0).split(" \\| ", -1));
      return;
    }
    // A job that ends closes every pool of connections in the JVM, so ours starts undisturbed.
    Judge cached = start(ours, edit);
    Judge.sync(rig.server, jobs);
    Judge stock =
        linesOf("stock-hangs").isEmpty()
            ? start(stocks, edit)
            : new Judge(rig.server, stocks.recording);
    example.play(
        session,
        () -> {
          sync();
          if (snapshotEvents.isEmpty()
              && output.equals("yaml")
              && !(linesOf("stops").isEmpty() && linesOf("stale").isEmpty())) {
            firstCheckpoint = checkpointOf(jobs.get(cached));
          }
          snapshotEvents.add(stocks.recording.withoutMarks().size());
        },
        () -> replay(session));
    if (!linesOf("noticed-later").isEmpty()) {
      jobs.get(cached).awaitFailure();
      cached.wrong.clear();
    }
    Optional<String> failure = jobs.get(cached).failure();
    System.out.printf(
        "Case %s (%s): stock %s, ours %s %s%n",
        example,
        output,
        findingOf(stock),
        findingOf(cached),
        stock.wrong.stream().limit(2).toList());

    cached.wrong.removeIf(
        finding -> staleTables().anyMatch(table -> finding.matches("(?s)" + table + "[,.:].*")));
    assertThat(cached.wrong.isEmpty())
        .as("%s%n%s", cached.wrong, failure)
        .isEqualTo(linesOf("limit").isEmpty());
    if (linesOf("stops").isEmpty()) {
      assertThat(failure).isEmpty();
      if (!jobs.get(cached).hasEnded()) {
        assertThat(jobs.get(cached).total("mismatchCount")).isZero();
        check.accept(jobs.get(cached));
        assertStale(jobs.get(cached));
      }
    } else {
      assertThat(output.equals("yaml") ? linesOf("must-run") : List.of()).isEmpty();
      assertThat(failure.orElse("It runs."))
          .contains("Schema Cache stopped the job")
          .contains(linesOf("stops").get(0).split(" \\| ", -1));
    }
    if (linesOf("differs").isEmpty()
        && (!linesOf("as-stock").isEmpty() || findingOf(stock) == Judge.Finding.RIGHT)) {
      assertThat(describe(ours)).isNotEmpty().isEqualTo(describe(stocks));
    }
    linesOf("announces")
        .forEach(
            line ->
                assertThat(ours.recording.withoutMarks())
                    .anySatisfy(
                        event -> assertThat(event.toString()).contains(line.split(" \\| ", -1))));
    if (output.equals("yaml")
        && (failure.isPresent()
            ? new Advice(failure.get()).hasLine()
            : !linesOf("stale").isEmpty())) {
      // Flink CDC 3.2 forgets a schema change that a checkpoint has caught halfway.
      checkpointOf(jobs.get(cached));
      goOn(session, ours, failure);
    }
  }

  /** Returns null for a job that has stopped in its snapshot. */
  private static String checkpointOf(Cluster.Job job) throws Exception {
    return job.hasEnded() ? null : job.checkpoint();
  }

  private Stream<String> staleTables() {
    return linesOf("stale").stream().map(line -> line.split(" ", 2)[0]);
  }

  private void assertStale(Cluster.Job job) {
    if (output.equals("yaml")) {
      assertThat(job.total("numStaleTables"))
          .as(job.text("staleTables"))
          .isEqualTo(linesOf("stale").size());
      linesOf("stale")
          .forEach(
              line ->
                  assertThat(job.text("staleTables"))
                      .containsPattern("\\." + line.replace(" | ", ": [^|]*")));
    }
  }

  /**
   * Restores our job as its stop says, or with its stale tables to be read again. Every table must
   * then be right.
   */
  private void goOn(Statement session, Pipeline ours, Optional<String> failure) throws Exception {
    jobs.values().forEach(Cluster.Job::close);
    jobs.clear();
    for (String sql : linesOf("remedy")) {
      session.execute(sql);
    }
    example.pairs("remedy-option").forEach(ours::set);
    if (failure.isPresent()) {
      new Advice(failure.get()).follow(rig, ours);
    } else {
      Advice.reread(rig, ours, staleTables().toArray(String[]::new));
    }
    Cluster.Job job =
        ours.restore(
            firstCheckpoint == null
                ? null
                : Soak.latestIn(Path.of(URI.create(firstCheckpoint)).getParent()));
    Judge judge = new Judge(rig.server, ours.recording).forgivingRepeats(true);
    jobs.put(judge, job);
    job.awaitRunning();
    Judge.sync(rig.server, jobs);
    Judge.sync(rig.server, jobs);
    assertThat(job.failure()).isEmpty();
    judge.compareAll(
        rig.server,
        linesOf("remedy-option").isEmpty()
            ? String.join(" ", linesOf("absent")).split(" ", -1)
            : new String[0]);
    assertThat(judge.wrong).isEmpty();
    assertThat(job.text("staleTables")).isEmpty();
  }

  /** A line holds for every output, unless it names some, as in {@code -- @stops (yaml) …}. */
  private List<String> linesOf(String word) {
    return example.lines(word).stream()
        .filter(
            line -> !line.startsWith("(") || line.substring(0, line.indexOf(')')).contains(output))
        .map(line -> line.replaceFirst("^\\(.*?\\) ?", ""))
        .toList();
  }

  private Judge start(Pipeline pipeline, Consumer<Pipeline> edit) throws Exception {
    example.pairs("option").forEach(pipeline::set);
    example.pairs("pipeline").forEach(pipeline::setting);
    edit.accept(pipeline);
    if (api != null) {
      pipeline.through(api, SqlColumns.ofAllTables(rig.server));
    } else if (output.equals("own")) {
      pipeline.set(CellDeserializer.OPTION, pipeline.recording.name());
    }
    Judge judge = new Judge(rig.server, pipeline.recording);
    jobs.put(judge, pipeline.start());
    return judge;
  }

  private void sync() throws Exception {
    Judge.sync(rig.server, jobs);
    List<String> absent = List.of(String.join(" ", linesOf("absent")).split(" ", -1));
    for (String table : Selection.tablesOf(rig.server)) {
      Selection database = new Selection(rig.server, table, example.pairs("select").get(table));
      for (Map.Entry<Judge, Cluster.Job> each : jobs.entrySet()) {
        if (each.getValue().failure().isEmpty() && !absent.contains(table)) {
          each.getKey().compare(table, database, column -> absent.contains(table + "." + column));
        }
      }
    }
  }

  private Judge.Finding findingOf(Judge judge) throws Exception {
    judge.catchUp();
    return !judge.wrong.isEmpty()
        ? Judge.Finding.WRONG
        : !jobs.containsKey(judge) || jobs.get(judge).failure().isPresent()
            ? Judge.Finding.STOPS
            : Judge.Finding.RIGHT;
  }

  /** Each job emits a snapshot's rows in its own order. */
  private List<String> describe(Pipeline pipeline) {
    List<String> events = new ArrayList<>(Events.describe(pipeline.recording.withoutMarks()));
    Collections.sort(events.subList(0, Math.min(snapshotEvents.get(0), events.size())));
    return events;
  }

  /** Deletes, inserts and updates every row. MySQL logs an UPDATE only if it changes something. */
  private void replay(Statement session) throws SQLException {
    boolean mysql = rig.server.type().equals("mysql");
    for (String name : Selection.tablesOf(rig.server)) {
      String table = mysql ? name : '"' + name + '"';
      List<String> stored =
          rig.server.query(
              "SELECT %s FROM information_schema.columns WHERE table_schema = '%s' AND table_name = '%s' AND coalesce(generation_expression, '') = '' ORDER BY ordinal_position"
                  .formatted(
                      mysql ? "column_name" : "quote_ident(column_name)",
                      rig.server.schemaOf(example.database()),
                      name));
      session.execute(
          "CREATE TEMPORARY TABLE copy AS SELECT %2$s FROM %1$s; DELETE FROM %1$s; INSERT INTO %1$s (%2$s) SELECT %2$s FROM copy; DROP %3$s TABLE copy"
              .formatted(table, String.join(",", stored), mysql ? "TEMPORARY" : ""));
      if (!mysql) {
        session.execute("UPDATE %s SET %s = %2$s".formatted(table, stored.get(0)));
      } else if (stored.contains("note")) {
        session.execute("UPDATE %1$s SET note = 'z'; UPDATE %1$s SET note = 'zz'".formatted(table));
      }
    }
  }
}
