package io.schemacache.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.schemacache.testkit.Cluster.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.OperationType;

/**
 * A stock job and a cached one that read the same tables, and a table {@code zz_mark (id, n)} with
 * one row, which shows how far each has come. They must give the same events, or the same failure.
 */
public final class SideBySide implements AutoCloseable {
  private static final String MARKS = "zz_mark";

  public record Side(Job job, Recording recording) {}

  public final Side stock;
  public final Side cached;
  private final DatabaseServer server;
  private final String marks;
  private int mark;
  private int snapshotEvents = -1;
  private boolean failedInSnapshot;

  public SideBySide(DatabaseServer server, String database, Side stock, Side cached) {
    this.server = server;
    this.marks = database + "." + MARKS;
    this.stock = stock;
    this.cached = cached;
  }

  public static String createMarks(String database) {
    return "CREATE TABLE %s.%s (id INT PRIMARY KEY, n INT); INSERT INTO %1$s.%2$s VALUES (1, 0)"
        .formatted(database, MARKS);
  }

  /** Waits until each job is past its snapshot and has read all that was written, or has failed. */
  public void sync() throws Exception {
    mark = Integer.parseInt(server.query("SELECT n FROM " + marks).get(0)) + 1;
    Await.until(
        "both jobs to catch up",
        () -> {
          server.tick("UPDATE " + marks + " SET n = n + 1");
          return hasCaughtUp(stock) && hasCaughtUp(cached);
        });
    if (snapshotEvents < 0) {
      snapshotEvents = eventsOf(stock).size();
      failedInSnapshot = stock.job().failure().isPresent();
    }
  }

  /** Returns the failure that both ended with, if any. */
  public Optional<String> assertSame() throws Exception {
    sync();
    Optional<String> failure = stock.job().failure();
    assertThat(cached.job().failure().map(this::comparable))
        .isEqualTo(failure.map(this::comparable));
    if (failure.isEmpty()) {
      assertThat(describe(cached)).isNotEmpty().isEqualTo(describe(stock));
      assertThat(cached.job().total("mismatchCount")).isZero();
    } else {
      // Whether an event gets out before a failure varies, with either source.
      List<List<String>> both =
          Stream.of(describe(stock), describe(cached))
              .sorted(Comparator.comparing(List::size))
              .toList();
      assertThat(both.get(1)).containsAll(both.get(0));
    }
    return failure;
  }

  @Override
  public void close() {
    stock.job().close();
    cached.job().close();
  }

  public static List<Event> eventsOf(Side side) {
    return side.recording().withoutMarks();
  }

  private boolean hasCaughtUp(Side side) throws Exception {
    return side.job().failure().isPresent()
        || side.recording().changes().stream()
            .anyMatch(
                change ->
                    isMark(change)
                        && change.op() == OperationType.UPDATE
                        && change.after().getInt(1) >= mark);
  }

  /** Each job emits a snapshot's rows in its own order. */
  private List<String> describe(Side side) {
    List<String> events = new ArrayList<>(Events.describe(eventsOf(side)));
    Collections.sort(events.subList(0, Math.min(snapshotEvents, events.size())));
    return events;
  }

  /** For the same reason, each job may fail on another row of a snapshot, and quote its value. */
  private String comparable(String failure) {
    return failedInSnapshot ? failure.replaceAll("\"[^\"]*\"", "a value") : failure;
  }

  private static boolean isMark(Event event) {
    return ((ChangeEvent) event).tableId().getTableName().equals(MARKS);
  }
}
