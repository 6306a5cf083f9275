package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the captured tables whose changes would never arrive. Stock takes their snapshot, and then
 * gives nothing, on 3.5 and 3.6. This links to no connector: the trial asks it too.
 */
public final class Publication {
  private static final String DEFAULT_NAME = "dbz_publication";
  private static final int TABLES_NAMED = 10;
  private static final String WAY_ON =
      " If a job has run before, it has missed changes: " + Stop.READ_AGAIN + ".";

  private final String name;
  private final boolean keptByTheJob;
  private final String skipped;
  private final boolean hasSnapshot;
  final Predicate<TableId> captured;
  private final Predicate<TableId> matched;
  private final Predicate<TableId> excluded;
  private final Function<String, @Nullable String> debezium;

  /**
   * Describes what a job reads.
   *
   * @param debezium gives an option of Debezium's
   * @param matched the tables that the job would capture if it were submitted now
   * @param excluded the tables that the user has left out by name
   */
  public Publication(
      Function<String, @Nullable String> debezium,
      boolean hasSnapshot,
      Predicate<TableId> captured,
      Predicate<TableId> matched,
      Predicate<TableId> excluded) {
    this.debezium = debezium;
    this.matched = matched;
    this.name = nameIn(debezium);
    this.keptByTheJob = isKeptByTheJob(debezium);
    this.skipped = Objects.toString(debezium.apply("skipped.operations"), "");
    this.hasSnapshot = hasSnapshot;
    this.captured = captured;
    this.excluded = excluded;
  }

  public static String nameIn(Function<String, @Nullable String> debezium) {
    return Objects.toString(debezium.apply("publication.name"), DEFAULT_NAME);
  }

  /** Whether the connector sets the publication's tables to the captured ones. */
  public static boolean isKeptByTheJob(Function<String, @Nullable String> debezium) {
    return "filtered"
        .equalsIgnoreCase(
            Objects.toString(debezium.apply("publication.autocreate.mode"), "").trim());
  }

  /** Returns an explanation for each of the first few tables that would lose their changes. */
  public List<Stop> objections(Connection database) throws SQLException {
    List<Stop> objections = new ArrayList<>();
    missingOperations(database).map(Stop::new).ifPresent(objections::add);
    for (Leaf leaf : leaves(database, null)) {
      boolean plain = leaf.parents.isEmpty() && leaf.publishedAs != null;
      if (!plain && objections.size() < TABLES_NAMED) {
        objection(leaf).map(text -> stop(leaf, text)).ifPresent(objections::add);
      }
    }
    return objections;
  }

  /** Explains why a change that has come under a table's own name must not be dropped, if so. */
  Optional<Stop> objectionToDropping(Connection database, int relation) throws SQLException {
    return leaves(database, Integer.toUnsignedString(relation)).stream()
        .findFirst()
        .flatMap(leaf -> uncapturedPart(leaf).map(text -> stop(leaf, text)));
  }

  /**
   * Returns the tables of the snapshot. Stock lists only plain tables, so a partitioned one has
   * none, or has it under other names than its changes.
   *
   * @param followsLog false for a one-off copy, which takes a root only if no partition is captured
   */
  List<TableId> forSnapshot(Connection database, List<TableId> stocks, boolean followsLog)
      throws SQLException {
    Set<TableId> tables = new LinkedHashSet<>(stocks);
    List<Leaf> partitions =
        leaves(database, null).stream()
            .filter(leaf -> leaf.isPartition)
            .collect(Collectors.toList());
    Set<TableId> copiedByPartition = new HashSet<>();
    partitions.stream()
        .filter(leaf -> captured.test(leaf.id) || excluded.test(leaf.id))
        .forEach(leaf -> copiedByPartition.addAll(leaf.parents));
    for (Leaf leaf : partitions) {
      TableId root =
          followsLog
              ? leaf.publishedAs
              : leaf.parents.stream()
                  .filter(captured.and(parent -> !copiedByPartition.contains(parent)))
                  .reduce((lower, upper) -> upper)
                  .orElse(null);
      if (root != null && !root.equals(leaf.id) && captured.test(root)) {
        tables.remove(leaf.id);
        leaf.parents.subList(0, leaf.parents.indexOf(root)).forEach(tables::remove);
        tables.add(root);
      }
    }
    return new ArrayList<>(tables);
  }

  private Optional<String> missingOperations(Connection database) throws SQLException {
    List<String> missing = new ArrayList<>();
    List<String> codes = new ArrayList<>();
    try (PreparedStatement query =
        database.prepareStatement(
            "SELECT pubinsert, pubupdate, pubdelete FROM pg_publication WHERE pubname = ?")) {
      query.setString(1, name);
      try (ResultSet flags = query.executeQuery()) {
        for (int i = flags.next() ? 0 : 3; i < 3; i++) {
          String code = "cud".substring(i, i + 1);
          if (!flags.getBoolean(i + 1)) {
            codes.add(code);
            if (!Arrays.asList(skipped.trim().split("\\s*,\\s*", -1)).contains(code)) {
              missing.add(flags.getMetaData().getColumnName(i + 1).substring("pub".length()));
            }
          }
        }
      }
    }
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            String.format(
                "The setting 'publish' of publication %s leaves out: %s. If the job needs no such changes, set debezium.skipped.operations to '%s'."
                    + " Otherwise run ALTER PUBLICATION %1$s SET (publish = 'insert, update, delete, truncate').%s",
                name,
                String.join(", ", missing),
                String.join(",", codes),
                " If a job has run before, it has missed changes of every table: start it anew, with a snapshot."));
  }

  private Optional<String> objection(Leaf leaf) {
    TableId publishedAs = leaf.publishedAs;
    if (publishedAs != null && captured.test(publishedAs)) {
      return Optional.empty();
    }
    if (!captured.test(leaf.id)) {
      // A child that never changes does no harm, so the job runs if the log would show a change.
      return leaf.isPartition || publishedAs == null ? uncapturedPart(leaf) : Optional.empty();
    }
    if (publishedAs != null) {
      return Optional.of(
          String.format(
              "Publication %s gives the changes of partition %s under the name %s, which is not captured. Add that table to the source's tables. Or set the publication's publish_via_partition_root to false.%s",
              name, leaf.id, publishedAs, WAY_ON));
    }
    return Optional.of(
        leaf.logged
            ? String.format(
                "Publication %s lacks the captured table %s, so none of its changes would arrive."
                    + " Run ALTER PUBLICATION %1$s ADD TABLE %s, or leave the table out of the"
                    + " source's tables.%s",
                name, leaf.id, leaf.id.toDoubleQuotedString(), WAY_ON)
            : String.format(
                "The captured table %s is unlogged, so none of its changes would arrive. Run ALTER"
                    + " TABLE %s SET LOGGED, or leave the table out of the source's tables.%s",
                leaf.id, leaf.id.toDoubleQuotedString(), WAY_ON));
  }

  private Optional<String> uncapturedPart(Leaf leaf) {
    Optional<TableId> parent = leaf.parents.stream().filter(captured).findFirst();
    if (!parent.isPresent()
        || excluded.test(leaf.id)
        || isNewSibling(leaf)
        || !(leaf.isPartition || hasSnapshot)) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            leaf.isPartition
                ? "Table %s is a partition of the captured table %s, but is not captured itself."
                    + " Have the source's tables match it, and go on from the last checkpoint. To have the"
                    + " changes of all partitions, later ones too, come under the name %2$s,"
                    + " set the publication's publish_via_partition_root to true."
                : "Table %s inherits from the captured table %s, but is not captured itself, so its"
                    + " changes would not arrive. If the job needs none of them, list it in tables.exclude,"
                    + " and go on from the last checkpoint. Otherwise have the source's tables and the"
                    + " publication take it in, so that its rows come under its own name. Its parent has had them so far, so then "
                    + Stop.READ_AGAIN
                    + ".",
            leaf.id,
            parent.get()));
  }

  /**
   * Returns the tables below one that inherit from it, and whose rows are not to come under its
   * name.
   */
  public List<TableId> leftOutOf(Connection database, TableId table) throws SQLException {
    return leaves(database, null).stream()
        .filter(leaf -> leaf.parents.contains(table))
        .filter(
            leaf ->
                captured.test(leaf.id)
                    || excluded.test(leaf.id)
                    || !leaf.parents.stream()
                        .filter(captured)
                        .findFirst()
                        .equals(Optional.of(table)))
        .map(leaf -> leaf.id)
        .collect(Collectors.toList());
  }

  /**
   * Whether a partition that the job does not capture yet would come under a name that its patterns
   * match.
   */
  boolean isNewSibling(Leaf leaf) {
    return leaf.isPartition
        && leaf.id.equals(leaf.publishedAs)
        && !captured.test(leaf.id)
        && matched.test(leaf.id)
        && !excluded.test(leaf.id);
  }

  /** Returns the tables whose first UPDATE or DELETE would stop the job. */
  public WeakIdentities weakIdentities(Connection database) throws SQLException {
    boolean insertsAlone = skipped.contains("u") && skipped.contains("d");
    return new WeakIdentities(
        database,
        debezium,
        leaves(database, null).stream()
            .filter(
                leaf ->
                    !insertsAlone
                        && !leaf.hasFullIdentity
                        && leaf.publishedAs != null
                        && captured.test(leaf.publishedAs))
            .collect(Collectors.toList()));
  }

  /** Names the table whose rows in the sink a leaf's missing changes concern. */
  private Stop stop(Leaf leaf, String explanation) {
    return Stop.of(
        captured.test(leaf.id)
            ? leaf.id
            : leaf.parents.stream().filter(captured).findFirst().orElse(leaf.id),
        explanation);
  }

  List<Leaf> leaves(Connection database, @Nullable String relation) throws SQLException {
    return Leaf.read(database, name, keptByTheJob ? captured : null, relation);
  }
}
