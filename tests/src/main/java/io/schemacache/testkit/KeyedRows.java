package io.schemacache.testkit;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What a transactional sink that keeps rows by key holds. A table's first two columns are integers:
 * the row's id and a value. Tasks run in this JVM, and find their rows by name.
 */
public final class KeyedRows {
  private static final Map<String, KeyedRows> BY_NAME = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private final List<KeyedSink<?>> subtasks = new CopyOnWriteArrayList<>();
  private final AtomicLong untilFailure = new AtomicLong(Long.MAX_VALUE);
  private final AtomicInteger failures = new AtomicInteger();
  private volatile int mark = -1;

  public static KeyedRows create() {
    KeyedRows rows = new KeyedRows();
    BY_NAME.put(rows.name, rows);
    return rows;
  }

  static KeyedRows named(String name) {
    return BY_NAME.get(name);
  }

  public String name() {
    return name;
  }

  /** Returns each row's value, by {@code table:id}. */
  public Map<String, Integer> values() {
    Map<String, Integer> values = new TreeMap<>();
    subtasks.forEach(subtask -> values.putAll(subtask.values));
    values.keySet().removeIf(key -> key.startsWith(KeyedSink.MADE_UP));
    return values;
  }

  /** Returns the rows that had a change whose old image was not what the sink held. */
  public List<String> madeUp() {
    return subtasks.stream()
        .flatMap(subtask -> subtask.values.keySet().stream())
        .filter(key -> key.startsWith(KeyedSink.MADE_UP))
        .sorted()
        .toList();
  }

  /** Returns how many changes made these rows. A restore takes back those after its checkpoint. */
  public int changes() {
    return subtasks.stream().mapToInt(subtask -> subtask.changes.get()).sum();
  }

  /** Returns the value that the last UPDATE of a row with id 0 gave it. Such a row is not kept. */
  public int mark() {
    return mark;
  }

  /** Makes a task throw, once, after this many more changes. */
  public void failAfter(long changes) {
    untilFailure.set(changes);
  }

  public int failures() {
    return failures.get();
  }

  void opened(KeyedSink<?> subtask) {
    subtasks.removeIf(earlier -> earlier.closed);
    subtasks.add(subtask);
  }

  void beforeChange() {
    if (untilFailure.getAndDecrement() == 0) {
      failures.incrementAndGet();
      throw new IllegalStateException("A failure that the test asked for");
    }
  }

  void marked(int value) {
    mark = value;
  }
}
