package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;

/** The events that reached a job's end. Tasks run in this JVM, and find a recording by its name. */
public final class Recording {
  private static final Map<String, Recording> BY_NAME = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private final List<Event> events = new ArrayList<>();
  private int failAt = -1;
  private int failures;

  public static Recording create() {
    Recording recording = new Recording();
    BY_NAME.put(recording.name, recording);
    return recording;
  }

  public static Recording named(String name) {
    return BY_NAME.get(name);
  }

  public String name() {
    return name;
  }

  public synchronized void add(Event event) {
    if (events.size() == failAt) {
      failAt = -1;
      failures++;
      throw new IllegalStateException("A failure that the test asked for");
    }
    events.add(event);
  }

  /** Makes the task throw, once, after this many more events. */
  public synchronized void failAfter(int more) {
    failAt = events.size() + more;
  }

  public synchronized int failures() {
    return failures;
  }

  public synchronized List<Event> events() {
    return List.copyOf(events);
  }

  public List<Event> withoutMarks() {
    return events().stream()
        .filter(event -> !((ChangeEvent) event).tableId().getTableName().equals("zz_mark"))
        .toList();
  }

  public List<DataChangeEvent> changes() {
    return events().stream()
        .filter(DataChangeEvent.class::isInstance)
        .map(DataChangeEvent.class::cast)
        .toList();
  }

  /** Forgets what came after a checkpoint, as a transactional sink would. */
  synchronized void rollBackTo(int size) {
    events.subList(size, events.size()).clear();
  }
}
