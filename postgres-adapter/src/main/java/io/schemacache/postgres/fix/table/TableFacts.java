package io.schemacache.postgres.fix.table;

import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.CacheOptions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.jspecify.annotations.Nullable;

/** What the catalog says of one table, and Debezium does not ask. */
public final class TableFacts {
  /** Columns that came with later versions of Postgres are read through JSON. */
  private static final String QUERY =
      "SELECT attname, relkind = 'p', relhassubclass,"
          + " coalesce(format_type(nullif(typbasetype, 0), typtypmod), format_type(atttypid, atttypmod)),"
          + " coalesce(to_jsonb(a) ->> 'attgenerated', ''), to_jsonb(p) ->> 'pubgencols' = 's',"
          + " to_jsonb(r) ->> 'prattrs' ~ ('\\m' || attnum || '\\M'), to_jsonb(r) ->> 'prqual' IS NOT NULL"
          + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
          + " JOIN pg_attribute a ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid"
          + " LEFT JOIN pg_publication p ON pubname = ?"
          + " LEFT JOIN pg_publication_rel r ON prrelid = c.oid AND prpubid = p.oid AND ?"
          + " WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped ORDER BY attnum";

  /** This view knows when the server ignores a filter, but it waits for the tables' locks. */
  private static final String FILTER =
      "SELECT rowfilter FROM pg_publication_tables WHERE pubname = ? AND schemaname = ? AND tablename = ?";

  /** Each column's type beneath any domain, as in {@code numeric(38,0)}. */
  public final Map<String, String> types = new LinkedHashMap<>();

  /** The generated columns that the log lacks. Postgres 18 can publish those that are stored. */
  public final Set<String> generated = new HashSet<>();

  public final Set<String> unpublished = new HashSet<>();
  public boolean partitioned;
  public boolean hasChildren;

  /** The publication's condition on the rows. */
  public @Nullable String rowFilter;

  private final Set<String> virtual = new TreeSet<>();
  private final @Nullable String publication;
  private final int version;
  private boolean hasColumnList;

  public TableFacts(Connection database, PostgresSourceConfig config, TableId table)
      throws SQLException {
    this(
        database,
        config.getDbzProperties()::getProperty,
        new ServerCheck(config, CacheOptions.DEFAULTS).applies(),
        table);
  }

  TableFacts(
      Connection database,
      Function<String, @Nullable String> debezium,
      boolean usesPublication,
      TableId table)
      throws SQLException {
    this.publication = usesPublication ? Publication.nameIn(debezium) : null;
    this.version = database.getMetaData().getDatabaseMajorVersion();
    boolean filtered = false;
    try (PreparedStatement query = database.prepareStatement(QUERY)) {
      query.setString(1, publication);
      query.setBoolean(
          2, !Publication.isKeptByTheJob(debezium)); // That sets its tables anew, whole.
      query.setString(3, table.schema());
      query.setString(4, table.table());
      try (ResultSet columns = query.executeQuery()) {
        while (columns.next()) {
          add(columns);
          filtered = columns.getBoolean(8);
        }
      }
    }
    if (filtered) {
      try (PreparedStatement query = database.prepareStatement(FILTER)) {
        query.setString(1, publication);
        query.setString(2, table.schema());
        query.setString(3, table.table());
        try (ResultSet found = query.executeQuery()) {
          rowFilter = found.next() ? found.getString(1) : null;
        }
      }
    }
  }

  private void add(ResultSet column) throws SQLException {
    String name = column.getString(1);
    partitioned = column.getBoolean(2);
    hasChildren = column.getBoolean(3);
    types.put(name, column.getString(4));
    String generation = column.getString(5);
    boolean listed = column.getBoolean(7);
    hasColumnList = !column.wasNull();
    if (generation.equals("v")) {
      virtual.add(name);
    }
    if (publication != null && !generation.isEmpty()) {
      if (hasColumnList ? !listed : !(generation.equals("s") && column.getBoolean(6))) {
        generated.add(name);
      }
    } else if (hasColumnList && !listed) {
      unpublished.add(name);
    }
  }

  /**
   * Says how the tables that hold this one's rows can get REPLICA IDENTITY FULL. The server refuses
   * the application's own UPDATEs and DELETEs while a publication lacks a part of the identity.
   */
  public String wayToFullIdentity(List<TableId> holders) {
    if (!virtual.isEmpty()) {
      return "With its virtual column "
          + virtual.iterator().next()
          + ", that identity would make the server refuse every UPDATE and DELETE. Make the column STORED first, and publish it.";
    }
    StringBuilder way = new StringBuilder();
    if (hasColumnList) {
      way.append("Take its list of columns out of publication ")
          .append(publication)
          .append(" first, or the server will refuse every UPDATE and DELETE. ");
    }
    way.append("Run");
    if (version >= 18 && !generated.isEmpty()) {
      way.append(" ALTER PUBLICATION \"")
          .append(publication)
          .append(
              "\" SET (publish_generated_columns = stored); and the same for any other publication of the table,"
                  + " or the server will refuse every UPDATE and DELETE. Then run");
    }
    holders.forEach(
        each ->
            way.append(" ALTER TABLE ")
                .append(each.toDoubleQuotedString())
                .append(" REPLICA IDENTITY FULL;"));
    return way.toString();
  }
}
