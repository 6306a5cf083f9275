package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table with rows, the tables above it, and how a publication gives its changes. */
final class Leaf {
  /**
   * Each table with rows, followed by the tables above it. The view {@code pg_publication_tables}
   * would wait for the tables' locks.
   */
  private static final String LINEAGE =
      "WITH RECURSIVE line (leaf, member, depth) AS ("
          + " SELECT oid, oid, 0 FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't'"
          + " AND (?::oid IS NULL OR oid = ?::oid)"
          + " UNION ALL SELECT leaf, inhparent, depth + 1 FROM line JOIN pg_inherits ON inhrelid = member)"
          + " SELECT depth, nspname, relname, relpersistence = 'p', relispartition,"
          + " p.oid IS NULL OR puballtables OR (p.oid, member) IN"
          + " (SELECT prpubid, prrelid FROM pg_publication_rel) %s,"
          + " coalesce(to_jsonb(p) ->> 'pubviaroot', '') = 'true', member, (SELECT xmin::text FROM pg_inherits WHERE inhrelid = member LIMIT 1),"
          + " relreplident = 'f', pg_stat_get_tuples_updated(member) + pg_stat_get_tuples_deleted(member) > 0"
          + " FROM line JOIN pg_class c ON c.oid = member JOIN pg_namespace n ON n.oid = relnamespace"
          + " LEFT JOIN pg_publication p ON pubname = ?"
          + " WHERE nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY leaf, depth";

  /** From Postgres 15, a publication can have a whole schema. */
  private static final String BY_SCHEMA =
      "OR (p.oid, n.oid) IN (SELECT pnpubid, pnnspid FROM pg_publication_namespace)";

  final TableId id;
  final boolean logged;

  /** False for a table that inherits from its parents. */
  final boolean isPartition;

  /** The nearest first. */
  final List<TableId> parents = new ArrayList<>();

  /**
   * It and each table above it, by oid, with the transaction that has put that one below the next.
   */
  final Map<Long, Integer> attachments = new LinkedHashMap<>();

  boolean hasFullIdentity;

  /** Whether the server has counted an UPDATE or a DELETE of it. */
  boolean changes;

  /** The name under which its changes come, if they do. */
  @Nullable TableId publishedAs;

  private Leaf(TableId id, boolean logged, boolean isPartition) {
    this.id = id;
    this.logged = logged;
    this.isPartition = isPartition;
  }

  /**
   * Reads one table, or all.
   *
   * @param members the tables that the job will set as the publication's, or null if it sets none
   */
  static List<Leaf> read(
      Connection database,
      String publication,
      @Nullable Predicate<TableId> members,
      @Nullable String relation)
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
            leaves.add(new Leaf(table, rows.getBoolean(4), rows.getBoolean(5)));
          }
          Leaf leaf = leaves.get(leaves.size() - 1);
          if (isLeaf) {
            leaf.hasFullIdentity = rows.getBoolean(10);
            leaf.changes = rows.getBoolean(11);
          } else {
            leaf.parents.add(table);
          }
          if (rows.getString(9) != null) {
            leaf.attachments.put(rows.getLong(8), Integer.parseUnsignedInt(rows.getString(9)));
          }
          // The connector creates a publication that is missing, with all the tables it can have.
          // A table that inherits is a member by itself, once its parent has been added.
          boolean member =
              members != null
                  ? members.test(table)
                  : rows.getBoolean(6) && (isLeaf || leaf.isPartition);
          if (member && leaf.logged) {
            leaf.publishedAs = leaf.isPartition && rows.getBoolean(7) ? table : leaf.id;
          }
        }
      }
    }
    return leaves;
  }
}
