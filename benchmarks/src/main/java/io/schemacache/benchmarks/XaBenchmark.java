package io.schemacache.benchmarks;

import static java.util.Objects.requireNonNull;

import io.schemacache.mysql.CachingSource;
import io.schemacache.testkit.Await;
import io.schemacache.testkit.Cluster;
import io.schemacache.testkit.MySqlServer;
import io.schemacache.testkit.StandInDeserializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Rolls XA transactions back under a running job. It fails unless each rollback is undone, and
 * small ones cost at most twice their commits.
 */
public final class XaBenchmark {
  private static final AtomicLong INSERTS = new AtomicLong();
  private static final AtomicLong DELETES = new AtomicLong();

  /** The sum of the ids that a sink would hold. */
  private static final AtomicLong HELD = new AtomicLong();

  // When the first change came, and the last so far.
  private static volatile long first;
  private static volatile long last;

  private final MySqlServer server;
  private final Cluster cluster;

  private XaBenchmark(MySqlServer server, Cluster cluster) {
    this.server = server;
    this.cluster = cluster;
  }

  public static void main(String[] args) throws Exception {
    String effort = args.length == 0 ? "full" : args[0];
    int shrink = effort.equals("smoke") ? 100 : 1;
    java.util.logging.LogManager.getLogManager().reset(); // The binlog client logs each connection.
    System.out.printf("Heap: %d MiB%n", Runtime.getRuntime().maxMemory() >> 20);
    try (MySqlServer server =
            new MySqlServer(
                "--innodb-buffer-pool-size=2G",
                "--innodb-redo-log-capacity=2G",
                "--innodb-doublewrite=OFF");
        Cluster cluster =
            new Cluster(
                Map.of(
                    "execution.checkpointing.interval",
                    "10 s",
                    "classloader.resolve-order",
                    "parent-first"))) {
      XaBenchmark benchmark = new XaBenchmark(server, cluster);
      server.execute("CREATE DATABASE xa; CREATE TABLE xa.t (id INT PRIMARY KEY, v LONGTEXT)");
      benchmark.small(1_000 / shrink, shrink == 1);
      benchmark.large(200 / shrink, 4 << 20);
      if (!effort.equals("quick")) {
        benchmark.large(10_000_000 / shrink, 1);
      }
    }
    System.exit(0);
  }

  private void small(int transactions, boolean judged) throws Exception {
    Map<Boolean, List<Double>> seconds = new HashMap<>();
    for (int round = 0; round < (judged ? 14 : 2); round++) {
      boolean rollsBack = round % 2 == 1;
      server.execute(
          "TRUNCATE xa.t; RESET MASTER; "
              + IntStream.rangeClosed(1, transactions)
                  .mapToObj(
                      id -> transaction("INSERT INTO xa.t VALUES (" + id + ", 'x')", rollsBack))
                  .collect(Collectors.joining()));
      seconds
          .computeIfAbsent(rollsBack, key -> new ArrayList<>())
          .add(read(transactions, rollsBack));
    }
    double commits = Samples.of(requireNonNull(seconds.get(false)), each -> each).median();
    double rollbacks = Samples.of(requireNonNull(seconds.get(true)), each -> each).median();
    System.out.printf(
        Locale.ROOT,
        "%,d small transactions: %.2f s with commits, %.2f s with rollbacks, %.2f×%n",
        transactions,
        commits,
        rollbacks,
        rollbacks / commits);
    if (judged && rollbacks > 2 * commits) {
      throw new IllegalStateException("The rollbacks cost more than twice the commits");
    }
  }

  private void large(int rows, int bytes) throws Exception {
    server.execute(
        "TRUNCATE xa.t; RESET MASTER; SET cte_max_recursion_depth = "
            + rows
            + "; "
            + transaction(
                "INSERT INTO xa.t WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < %d) SELECT id, REPEAT('x', %d) FROM ids"
                    .formatted(rows, bytes),
                true));
    System.out.printf(
        Locale.ROOT,
        "A rollback of %,d rows of %,d bytes: undone in %.1f s%n",
        rows,
        bytes,
        read(rows, true));
  }

  private static String transaction(String insert, boolean rollsBack) {
    return "XA START 'x'; "
        + insert
        + "; XA END 'x'; XA PREPARE 'x'; XA "
        + (rollsBack ? "ROLLBACK" : "COMMIT")
        + " 'x'; ";
  }

  /** Reads the binlog, and returns the seconds from its first change to its last. */
  private double read(int rows, boolean rolledBack) throws Exception {
    Stream.of(INSERTS, DELETES, HELD).forEach(count -> count.set(0));
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(Configuration.fromMap(cluster.clientSettings()));
    env.setParallelism(1);
    Properties debezium = new Properties();
    debezium.setProperty("poll.interval.ms", "5");
    Properties jdbc = new Properties();
    jdbc.setProperty("allowPublicKeyRetrieval", "true");
    MySqlSource<Event> source =
        MySqlSource.<Event>builder()
            .hostname("127.0.0.1")
            .port(server.port())
            .username(MySqlServer.USER)
            .password(MySqlServer.PASSWORD)
            .databaseList("xa")
            .tableList("xa.t")
            .serverTimeZone("UTC")
            .jdbcProperties(jdbc)
            .debeziumProperties(debezium)
            .startupOptions(StartupOptions.earliest())
            .deserializer(new StandInDeserializer())
            .build();
    env.fromSource(CachingSource.wrap(source), WatermarkStrategy.noWatermarks(), "source")
        .filter(XaBenchmark::count);
    try (Cluster.Job job = cluster.submit(env::executeAsync)) {
      Await.until(
          "the rows",
          Duration.ofMinutes(10),
          () ->
              job.hasEnded()
                  || (INSERTS.get() >= rows && DELETES.get() >= (rolledBack ? rows : 0)));
      if (job.hasEnded()
          || INSERTS.get() != rows
          || (rolledBack && (DELETES.get() != rows || HELD.get() != 0))) {
        throw new IllegalStateException(
            INSERTS
                + " INSERTs and "
                + DELETES
                + " DELETEs came for "
                + rows
                + " rows. "
                + job.failure().orElse(""));
      }
      return (last - first) / 1e9;
    }
  }

  private static boolean count(Event event) {
    DataChangeEvent change = (DataChangeEvent) event;
    last = System.nanoTime();
    first = INSERTS.get() == 0 ? last : first;
    HELD.addAndGet(change.after() != null ? change.after().getInt(0) : -change.before().getInt(0));
    (change.after() != null ? INSERTS : DELETES).incrementAndGet();
    return false;
  }
}
