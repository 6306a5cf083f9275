package io.schemacache.internal.fix;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Places changes among the bounds of a table's chunks, in the order in which the server cut them.
 *
 * <p>Stock compares in Java's order, and often by {@code toString}, which is sure to agree for
 * numbers alone. So every other key goes to the server, many at a time. The queries read no table.
 * Every release has the fault, and upstream has no fix.
 */
public abstract class KeyOrder {

  /** Both servers limit the columns of a result. */
  private static final int PER_QUERY = 1_000;

  private final ChunkKey key;
  private @Nullable String comparison;

  protected KeyOrder(ChunkKey key) {
    this.key = key;
  }

  protected abstract Connection connection() throws SQLException;

  /**
   * Returns SQL that is true if its first parameter, as a value of the column, is at or above the
   * second. It must compare as the query of a chunk does.
   */
  protected abstract String comparison() throws SQLException;

  /** Returns the first parameter for a key. */
  protected Object parameter(Object value) {
    return value;
  }

  /**
   * Returns the changes that belong to one chunk, in their order.
   *
   * @param start null for the first chunk
   * @param end null for the last
   */
  public final List<SourceRecord> within(
      List<SourceRecord> changes, Object @Nullable [] start, Object @Nullable [] end)
      throws SQLException {
    List<Object> bounds = new ArrayList<>();
    Stream.of(start, end).filter(Objects::nonNull).forEach(bound -> bounds.add(bound[0]));
    int[] places = place(changes, bounds);
    return IntStream.range(0, places.length)
        .filter(i -> places[i] == (start == null ? 0 : 1))
        .mapToObj(changes::get)
        .collect(Collectors.toList());
  }

  /**
   * Returns for each change how many of the ascending bounds are at or below its key. The binary
   * searches run in step, so that each round is one query.
   */
  final int[] place(List<SourceRecord> changes, List<Object> bounds) throws SQLException {
    List<Search> searches = new ArrayList<>();
    for (SourceRecord change : changes) {
      searches.add(new Search(bounds.isEmpty() ? null : key.of(change, bounds.get(0)), bounds));
    }
    for (List<Search> open = new ArrayList<>(searches); ; ) {
      open.removeIf(Search::endsInJava);
      if (open.isEmpty()) {
        return searches.stream().mapToInt(search -> search.low).toArray();
      }
      for (int from = 0; from < open.size(); from += PER_QUERY) {
        ask(open.subList(from, Math.min(open.size(), from + PER_QUERY)));
      }
    }
  }

  private void ask(List<Search> searches) throws SQLException {
    if (comparison == null) {
      comparison = comparison() + " AS c";
    }
    try (PreparedStatement query =
        connection()
            .prepareStatement(
                "SELECT " + String.join(",", Collections.nCopies(searches.size(), comparison)))) {
      for (int i = 0; i < searches.size(); i++) {
        query.setObject(2 * i + 1, parameter(requireNonNull(searches.get(i).key)));
        query.setObject(2 * i + 2, searches.get(i).bound());
      }
      try (ResultSet answers = query.executeQuery()) {
        answers.next();
        for (int i = 0; i < searches.size(); i++) {
          searches.get(i).narrow(answers.getBoolean(i + 1));
        }
      }
    }
  }

  private static final class Search {
    final @Nullable Object key;
    private final List<Object> bounds;
    int low;
    private int high;

    Search(@Nullable Object key, List<Object> bounds) {
      this.key = key;
      this.bounds = bounds;
      this.high = key == null ? 0 : bounds.size();
    }

    Object bound() {
      return bounds.get((low + high) >>> 1);
    }

    void narrow(boolean atOrAbove) {
      int middle = (low + high) >>> 1;
      if (atOrAbove) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    /** Goes as far as numbers take it, and returns whether that is the end. */
    boolean endsInJava() {
      while (low < high && isFinite(key) && isFinite(bound())) {
        narrow(
            new BigDecimal(requireNonNull(key).toString())
                    .compareTo(new BigDecimal(bound().toString()))
                >= 0);
      }
      return low == high;
    }

    private static boolean isFinite(@Nullable Object value) {
      return value instanceof Number && Double.isFinite(((Number) value).doubleValue());
    }
  }
}
