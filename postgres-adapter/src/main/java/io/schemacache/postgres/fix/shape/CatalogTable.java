package io.schemacache.postgres.fix.shape;

import io.debezium.relational.TableId;
import io.debezium.relational.Tables.ColumnNameFilter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the catalog has it now, which may be long after the log's position. The query waits
 * for no lock.
 */
final class CatalogTable {
  @SuppressWarnings("InlineFormatString")
  private static final String QUERY =
      "SELECT c.*, attnum, attname, atttypid, atttypmod, a.xmin::text, attisdropped, attnotnull, atthasdef OR attidentity <> '', %s, %s FROM ("
          + "SELECT c.oid, nspname, relname,"
          // A partitioned table has no file, and is rewritten along with its partitions.
          + " coalesce(nullif(relfilenode, 0), (SELECT p.relfilenode FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid WHERE inhparent = c.oid ORDER BY p.oid LIMIT 1), 0),"
          // A rename changes the table's type, and nothing changes its system columns.
          + " (SELECT t.xmin = s.xmin AND t.cmin::text::bigint <= s.cmin::text::bigint FROM pg_type t, pg_attribute s WHERE t.oid = reltype AND s.attrelid = c.oid AND s.attnum = -1),"
          + " (SELECT string_agg(concat_ws(' ', indisprimary::int, %s, indkey), ',') FROM pg_index WHERE indrelid = c.oid AND indisunique), %s"
          + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') AND %s OFFSET 0) c"
          + " JOIN pg_attribute a ON attrelid = c.oid AND attnum > 0 ORDER BY c.oid, attnum";

  final int oid;
  final TableId id;

  /** Changes whenever the table is rewritten or emptied. */
  final long file;

  /**
   * Whether it has had this name ever since it was made, so that the log has all its rows under it.
   */
  final boolean hasFirstName;

  /** By number, the dropped ones too. */
  final NavigableMap<Integer, Attribute> attributes = new TreeMap<>();

  /** For each unique index: whether it is primary, the length of its key, and its columns. */
  private final List<List<Integer>> indexes = new ArrayList<>();

  private CatalogTable(ResultSet row) throws SQLException {
    this.oid = (int) row.getLong(1);
    this.id = new TableId(null, row.getString(2), row.getString(3));
    this.file = row.getLong(4);
    this.hasFirstName = row.getBoolean(5);
    for (String index :
        row.getString(6) == null ? new String[0] : row.getString(6).split(",", -1)) {
      indexes.add(
          Stream.of(index.split(" ", -1)).map(Integer::valueOf).collect(Collectors.toList()));
    }
  }

  /** Returns null if the table has been dropped. */
  static @Nullable CatalogTable of(Connection database, ColumnNameFilter wanted, int oid)
      throws SQLException {
    return read(database, wanted, "c.oid = ?::oid", Integer.toUnsignedString(oid)).stream()
        .findFirst()
        .orElse(null);
  }

  static List<CatalogTable> named(
      Connection database, ColumnNameFilter wanted, Collection<TableId> tables)
      throws SQLException {
    return read(
        database,
        wanted,
        "c.oid = ANY (ARRAY(SELECT to_regclass(unnest(?::text[]))::oid))",
        database.createArrayOf(
            "text",
            tables.stream()
                .map(table -> new TableId(null, table.schema(), table.table()).toQuotedString('"'))
                .toArray()));
  }

  private static List<CatalogTable> read(
      Connection database, ColumnNameFilter wanted, String condition, Object parameter)
      throws SQLException {
    int version = database.getMetaData().getDatabaseMajorVersion();
    List<CatalogTable> tables = new ArrayList<>();
    try (PreparedStatement query =
        database.prepareStatement(
            String.format(
                QUERY,
                version >= 12 ? "attgenerated <> ''" : "false",
                version >= 11
                    ? "CASE WHEN atthasmissing THEN (attmissingval::text::text[])[1] END"
                    : "NULL",
                version >= 11 ? "indnkeyatts" : "indnatts",
                version >= 15
                    ? "EXISTS (SELECT FROM pg_publication_rel WHERE prrelid = c.oid AND prattrs IS NOT NULL)"
                    : "false",
                condition))) {
      query.setObject(1, parameter);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          if (tables.isEmpty() || tables.get(tables.size() - 1).oid != (int) rows.getLong(1)) {
            tables.add(new CatalogTable(rows));
          }
          tables.get(tables.size() - 1).add(rows, wanted);
        }
      }
    }
    return tables;
  }

  private void add(ResultSet row, ColumnNameFilter wanted) throws SQLException {
    Attribute column = new Attribute(row.getString(9), (int) row.getLong(10), row.getInt(11));
    column.number = row.getInt(8);
    column.changedBy = Integer.parseUnsignedInt(row.getString(12));
    column.dropped = row.getBoolean(13);
    column.notNull = row.getBoolean(14);
    column.filled = row.getBoolean(15);
    column.generated = row.getBoolean(16);
    column.oldRowsValue = row.getString(17);
    column.required =
        !column.dropped
            && !column.generated
            && !row.getBoolean(7)
            && wanted.matches(null, id.schema(), id.table(), column.name);
    attributes.put(column.number, column);
  }

  List<Attribute> living() {
    return attributes.values().stream()
        .filter(column -> !column.dropped)
        .collect(Collectors.toList());
  }

  /**
   * Whether some columns are the primary key, or a unique one in a table that has none. The driver
   * may count an index's other columns too.
   */
  boolean hasKey(Set<Integer> columns) {
    return keys()
        .anyMatch(
            index ->
                columns.containsAll(index.subList(2, 2 + index.get(1)))
                    && index.subList(2, index.size()).containsAll(columns));
  }

  List<String> keyNames() {
    return keys()
        .limit(1)
        .flatMap(index -> index.subList(2, 2 + index.get(1)).stream())
        .map(attributes::get)
        .filter(Objects::nonNull)
        .map(column -> column.name)
        .collect(Collectors.toList());
  }

  private Stream<List<Integer>> keys() {
    int primary = indexes.stream().mapToInt(index -> index.get(0)).max().orElse(0);
    return indexes.stream().filter(index -> index.get(0) == primary);
  }
}
