package io.schemacache.testkit;

import java.util.ArrayList;
import java.util.Collections;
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

  /** For each event, the subtask that gave it. */
  private final List<String> subtasks = new ArrayList<>();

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

  public void add(Event event) {
    add("", event);
  }

  synchronized void add(String subtask, Event event) {
    if (events.size() == failAt) {
      failAt = -1;
      failures++;
      throw new IllegalStateException("A failure that the test asked for");
    }
    events.add(event);
    subtasks.add(subtask);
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

  public synchronized int size() {
    return events.size();
  }

  public synchronized void clear() {
    events.clear();
    subtasks.clear();
  }

  synchronized int countOf(String subtask) {
    return Collections.frequency(subtasks, subtask);
  }

  /** Forgets what a subtask gave after a checkpoint, as a transactional sink would. */
  synchronized void rollBack(String subtask, int count) {
    for (int i = events.size() - 1, extra = countOf(subtask) - count; extra > 0; i--) {
      if (subtasks.get(i).equals(subtask)) {
        subtasks.remove(i);
        events.remove(i);
        extra--;
      }
    }
  }
}
