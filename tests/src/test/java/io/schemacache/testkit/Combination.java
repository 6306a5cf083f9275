package io.schemacache.testkit;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** One job, drawn by a seed from the modes and options that our fixes meet. */
final class Combination {
  /** The ways in which a Postgres job comes by its publication. */
  enum PublicationWay {
    FOR_ALL_TABLES,
    FOR_TABLE,
    FOR_SCHEMA,
    /** The table {@code keyed} is partitioned, and published under its own name. */
    BY_ROOT,
    CREATED_BY_THE_JOB,
    FILTERED,
    FILTERED_BY_ROOT,
    /** The plug-in {@code decoderbufs} has none. */
    NONE;

    boolean byRoot() {
      return this == BY_ROOT || this == FILTERED_BY_ROOT;
    }
  }

  private static final List<String> MYSQL_MODES =
      List.of(
          "initial",
          "snapshot",
          "earliest-offset",
          "latest-offset",
          "specific-offset",
          "timestamp");
  private static final List<String> POSTGRES_MODES =
      List.of("initial", "snapshot", "latest-offset", "committed-offset");

  final int seed;
  final boolean mysql;

  /** Null for a YAML pipeline. */
  final Api api;

  final String mode;
  final boolean batch;
  final String behavior;
  final boolean backfill;
  final boolean gtids;
  final PublicationWay publication;
  final int parallelism;
  final int restores;
  final boolean addsColumn;
  final Map<String, String> options = new TreeMap<>();
  private final int key;
  private final Random random;

  Combination(int seed, boolean mysql) {
    this.seed = seed;
    this.mysql = mysql;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    boolean yaml = Rig.ROUTE == Rig.Route.YAML;
    this.api = yaml ? null : oneOf(List.of(Api.SQL, Api.SQL, Api.JSON));
    // Every other job has the mode in which most can go wrong, and the others take turns.
    List<String> modes = mysql ? MYSQL_MODES : POSTGRES_MODES;
    this.mode = modes.get(seed % 2 == 1 ? 0 : 1 + seed / 2 % (modes.size() - 1));
    this.batch = sometimes(2) && yaml && mode.equals("snapshot") && Release.atLeast("3.4");
    this.behavior = oneOf(List.of("lenient", "evolve"));
    this.backfill = !sometimes(3) || (yaml && !Release.atLeast("3.5"));
    this.gtids = random.nextBoolean();
    PublicationWay way = oneOf(List.of(PublicationWay.values()));
    // The pipeline connector of 3.5 fails on a partitioned table's own name.
    this.publication =
        way.byRoot() && yaml && !Release.atLeast("3.6") ? PublicationWay.FOR_TABLE : way;
    this.key = random.nextInt(1000);
    // Postgres's parallel snapshot waits for a checkpoint, which batch mode never takes.
    this.parallelism = Math.min(oneOf(List.of(1, 2)), batch && !mysql ? 1 : 2);
    this.restores = mode.equals("snapshot") ? 0 : oneOf(List.of(0, 2, 3));
    this.addsColumn =
        sometimes(3)
            && yaml
            && !mode.equals("snapshot")
            && (mysql || Release.atLeast("3.6"))
            && publication != PublicationWay.NONE;
    drawOptions(yaml);
  }

  KeyType keyOn(DatabaseServer server) throws SQLException {
    List<KeyType> keys = new ArrayList<>(KeyType.of(server));
    // A SQL table has no type for a decimal of any scale, and 3.5 cannot cut a table by one.
    keys.removeIf(
        type -> (api == Api.SQL || !Release.atLeast("3.6")) && type.sql().equals("numeric"));
    return keys.get(key % keys.size());
  }

  boolean hasSnapshot() {
    return mode.equals("initial") || mode.equals("snapshot");
  }

  private void drawOptions(boolean yaml) {
    options.put("scan.startup.mode", mode);
    options.put("scan.incremental.snapshot.chunk.size", oneOf(List.of("60", "150")));
    if (!yaml || Release.atLeast("3.5")) {
      options.put("scan.incremental.snapshot.backfill.skip", Boolean.toString(!backfill));
    }
    if (addsColumn) {
      options.put("schema-change.enabled", "true");
    }
    maybe("chunk-meta.group.size", "3");
    maybe("debezium.max.batch.size", "3", "50");
    maybe("debezium.event.processing.failure.handling.mode", "warn", "skip");
    maybe("debezium.heartbeat.interval.ms", "1", "100");
    maybe("schema-cache." + (mysql ? "binlog" : "pgoutput") + ".enabled", "false");
    maybe("schema-cache.verify-every", "3");
    if (Release.atLeast("3.5")) {
      maybe("scan.incremental.snapshot.unbounded-chunk-first.enabled", "true", "false");
    }
    if (mode.equals("initial") && (mysql || !yaml)) {
      maybe("scan.newly-added-table.enabled", "true");
    }
    if (yaml) {
      // Only a pipeline declares the types by which the judge could read these.
      maybe("debezium.decimal.handling.mode", "string", "double");
      maybe("debezium.binary.handling.mode", "hex", "base64");
      maybe("debezium.time.precision.mode", "connect");
    }
    if (mysql) {
      options.put(
          "debezium.connect.keep.alive", "false"); // Stock would wait for it, chunk by chunk.
    } else {
      maybe("schema-cache.catalog.enabled", "false");
      maybe("scan.lsn-commit.checkpoints-num-delay", "1");
      options.put("debezium.slot.retry.delay.ms", "200");
      options.put("debezium.slot.max.retries", "100");
      if (publication == PublicationWay.NONE) {
        options.put("decoding.plugin.name", "decoderbufs");
      } else if (publication.name().startsWith("FILTERED")) {
        options.put("debezium.publication.autocreate.mode", "filtered");
      }
    }
  }

  private void maybe(String option, String... values) {
    if (sometimes(4)) {
      options.put(option, oneOf(List.of(values)));
    }
  }

  private boolean sometimes(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public String toString() {
    return "seed %d: %s%s, %s, parallelism %d, %d restores%s, %s"
        .formatted(
            seed,
            api == null ? "YAML, " + behavior : api,
            batch ? ", batch" : "",
            mysql ? (gtids ? "GTIDs" : "no GTIDs") : publication,
            parallelism,
            restores,
            addsColumn ? ", a new column" : "",
            options);
  }
}
