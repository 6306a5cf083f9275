package io.schemacache.postgres.fix;

import io.debezium.relational.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the captured tables whose changes would never arrive. Stock takes their snapshot, and then
 * gives nothing, on 3.5 and 3.6. This links to no connector: the trial asks it too.
 */
public final class Publication {
  /**
   * Each table with rows, followed by the partitioned tables above it. The view {@code
   * pg_publication_tables} would wait for the tables' locks.
   */
  private static final String LINEAGE =
      "WITH RECURSIVE line (leaf, member, depth) AS ("
          + " SELECT oid, oid, 0 FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't'"
          + " AND (?::oid IS NULL OR oid = ?::oid)"
          + " UNION ALL SELECT leaf, inhparent, depth + 1 FROM line"
          + " JOIN pg_class ON oid = member AND relispartition JOIN pg_inherits ON inhrelid = member)"
          + " SELECT depth, nspname, relname, relpersistence = 'p',"
          + " p.oid IS NULL OR puballtables OR (p.oid, member) IN"
          + " (SELECT prpubid, prrelid FROM pg_publication_rel) %s,"
          + " coalesce(to_jsonb(p) ->> 'pubviaroot', '') = 'true'"
          + " FROM line JOIN pg_class c ON c.oid = member JOIN pg_namespace n ON n.oid = relnamespace"
          + " LEFT JOIN pg_publication p ON pubname = ?"
          + " WHERE nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY leaf, depth";

  /** From Postgres 15, a publication can have a whole schema. */
  private static final String BY_SCHEMA =
      "OR (p.oid, n.oid) IN (SELECT pnpubid, pnnspid FROM pg_publication_namespace)";

  public static final String DEFAULT_NAME = "dbz_publication";

  private static final int TABLES_NAMED = 10;

  private static final String WAY_ON =
      " If a job has run before, it has missed changes: start it anew, with a snapshot.";

  private final @Nullable String name;
  private final Predicate<TableId> captured;
  private final Predicate<TableId> excluded;

  /**
   * Describes what a job reads.
   *
   * @param name null if the connector keeps the publication's tables up to date itself
   * @param excluded the tables that the user has left out by name
   */
  public Publication(
      @Nullable String name, Predicate<TableId> captured, Predicate<TableId> excluded) {
    this.name = name;
    this.captured = captured;
    this.excluded = excluded;
  }

  /** Returns the name to check, by Debezium's options. */
  public static @Nullable String nameIn(Function<String, @Nullable String> debezium) {
    if ("filtered".equalsIgnoreCase(debezium.apply("publication.autocreate.mode"))) {
      return null;
    }
    String name = debezium.apply("publication.name");
    return name == null ? DEFAULT_NAME : name;
  }

  /** A table with rows. */
  private static final class Leaf {
    final TableId id;
    final boolean logged;
    final List<TableId> parents = new ArrayList<>();

    /** The name under which its changes come, if they do. */
    @Nullable TableId publishedAs;

    Leaf(TableId id, boolean logged) {
      this.id = id;
      this.logged = logged;
    }
  }

  /** Returns an explanation for each of the first few tables that would lose their changes. */
  public List<String> objections(Connection database) throws SQLException {
    List<String> objections = new ArrayList<>();
    for (Leaf leaf : leaves(database, name, null)) {
      boolean plain = leaf.parents.isEmpty() && leaf.publishedAs != null;
      if (!plain && objections.size() < TABLES_NAMED) {
        objection(leaf).ifPresent(objections::add);
      }
    }
    return objections;
  }

  /** Explains why a change that has come under a table's own name must not be dropped, if so. */
  Optional<String> objectionToDropping(Connection database, int relation) throws SQLException {
    return leaves(database, null, Integer.toUnsignedString(relation)).stream()
        .findFirst()
        .flatMap(this::uncapturedPartition);
  }

  private Optional<String> objection(Leaf leaf) {
    TableId publishedAs = leaf.publishedAs;
    if (publishedAs != null && captured.test(publishedAs)) {
      return Optional.empty();
    }
    if (!captured.test(leaf.id)) {
      return uncapturedPartition(leaf);
    }
    if (publishedAs != null) {
      return Optional.of(
          String.format(
              "Publication %s gives the changes of partition %s under the name %s, which is not"
                  + " captured. Add that table to the source's tables, or set the publication's"
                  + " publish_via_partition_root to false.%s",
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

  private Optional<String> uncapturedPartition(Leaf leaf) {
    return leaf.parents.stream()
        .filter(parent -> captured.test(parent) && !excluded.test(leaf.id))
        .findFirst()
        .map(
            parent ->
                String.format(
                    "Table %s is a partition of the captured table %s, but is not captured itself."
                        + " Have the source's tables match it, and submit the job again. A job that"
                        + " was reading the log goes on with no row lost from its last retained"
                        + " checkpoint, or with scan.startup.mode: committed-offset. To have the"
                        + " changes of all partitions, later ones too, come under the name %2$s,"
                        + " set the publication's publish_via_partition_root to true.",
                    leaf.id, parent));
  }

  private static List<Leaf> leaves(
      Connection database, @Nullable String publication, @Nullable String relation)
      throws SQLException {
    List<Leaf> leaves = new ArrayList<>();
    boolean hasSchemas = database.getMetaData().getDatabaseMajorVersion() >= 15;
    try (PreparedStatement query =
        database.prepareStatement(LINEAGE.replace("%s", hasSchemas ? BY_SCHEMA : ""))) {
      query.setString(1, relation);
      query.setString(2, relation);
      query.setString(3, publication);

      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          TableId table = new TableId(null, rows.getString(2), rows.getString(3));
          boolean isLeaf = rows.getInt(1) == 0;
          if (isLeaf) {
            leaves.add(new Leaf(table, rows.getBoolean(4)));
          }
          Leaf leaf = leaves.get(leaves.size() - 1);
          if (!isLeaf) {
            leaf.parents.add(table);
          }
          // The connector creates a publication that is missing, with all the tables it can have.
          if (rows.getBoolean(5) && leaf.logged) {
            leaf.publishedAs = rows.getBoolean(6) ? table : leaf.id;
          }
        }
      }
    }
    return leaves;
  }
}
