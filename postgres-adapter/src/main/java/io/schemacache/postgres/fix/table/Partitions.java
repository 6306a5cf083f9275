package io.schemacache.postgres.fix.table;

import static java.util.Objects.requireNonNull;

import io.debezium.pipeline.EventDispatcher;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.RelationalTableFilters;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables.TableFilter;
import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.reader.ForwardingStream;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Relation;
import io.schemacache.postgres.fix.reader.StreamFixes;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Follows the partitions that come and go while a stream is read. 3.5 and 3.6 list a pipeline's
 * tables at its submission, and drop a later partition's changes. The log shows nothing of an
 * ATTACH or a DETACH, so this asks the catalog. For the reader's thread.
 */
public final class Partitions implements MessageCheck {
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(2);
  private static final String VERSION =
      "SELECT count(*) || ' ' || coalesce(sum(hashtext(inhrelid || ' ' || xmin)), 0) FROM pg_inherits";

  /**
   * Whether an attachment came with the table itself, and so with no rows of earlier transactions.
   */
  private static final String ATTACHMENT =
      "SELECT i.xmin = a.xmin, has_table_privilege(?::regclass, 'SELECT'), pg_relation_size(?::regclass) > 0"
          + " FROM pg_inherits i, pg_attribute a WHERE inhrelid = ?::oid AND attrelid = inhrelid AND attnum = -1";

  @SuppressWarnings("InlineFormatString")
  private static final String OLDER_ROW =
      "SELECT FROM ONLY %s r, pg_inherits i WHERE inhrelid = %d"
          + " AND (r.xmin = i.xmin AND r.cmin::text::bigint < i.cmin::text::bigint OR %b AND age(r.xmin) > age(i.xmin)) LIMIT 1";

  private final PostgresSourceFetchTaskContext context;
  private final Publication publication;
  private final Set<TableId> adopted;
  private final @Nullable TableNotes notes;

  /**
   * The transaction after which an attachment is new to the job, for each table that is not as old
   * as the stream's start.
   */
  private final Map<String, Integer> since = new HashMap<>();

  private final int start;

  /** The partitions that the job does not list, each with the table that its rows come under. */
  private Map<TableId, TableId> followed = new HashMap<>();

  private String version = "";
  private long due = System.nanoTime();

  /** The way to the tests by which Debezium drops a table's changes. */
  public static final class Installer {
    private final Slot<TableFilter> ofConfig =
        new Slot<>(RelationalTableFilters.class, "tableFilter");
    private final Slot<TableFilter> ofSchema =
        new Slot<>(RelationalDatabaseSchema.class, "tableFilter");
    private final Slot<TableFilter> ofDispatcher = new Slot<>(EventDispatcher.class, "filter");
    private final Set<TableId> adopted = ConcurrentHashMap.newKeySet();

    public Installer() throws ReflectiveOperationException {}

    /**
     * Keeps 3.6's emitter from declaring a new partition, which it would not find among its tables.
     */
    @SuppressWarnings("unchecked")
    public void addTo(Object reader) throws ReflectiveOperationException {
      Object emitter = Fields.read(reader, "recordEmitter", Object.class);
      for (java.lang.reflect.Field field : emitter.getClass().getDeclaredFields()) {
        if (field.getName().equals("createTableEventCache") && field.getType() == Map.class) {
          Fields.write(
              emitter,
              field.getName(),
              Forwarding.to(Map.class, Fields.read(emitter, field.getName(), Map.class))
                  .on(
                      "containsKey",
                      (arguments, call) ->
                          adopted.contains(arguments[0]) || (Boolean) requireNonNull(call.call()))
                  .build());
        }
      }
    }

    /**
     * Returns nothing if the database has no partitioned table. Takes null for the notes of a job
     * that declares none.
     */
    public Optional<MessageCheck> addTo(
        PostgresSourceFetchTaskContext context,
        StreamSplit split,
        StreamFixes fixes,
        Publication publication,
        @Nullable TableNotes notes)
        throws SQLException {
      if (!context
          .getConnection()
          .queryAndMap("SELECT FROM pg_partitioned_table LIMIT 1", ResultSet::next)) {
        return Optional.empty();
      }
      TableFilter listed = context.getTableFilter();
      TableFilter all = table -> adopted.contains(table) || listed.isIncluded(table);
      ofConfig.set(context.getDbzConnectorConfig().getTableFilters(), all);
      ofSchema.set(context.getDatabaseSchema(), all);
      ofDispatcher.set(context.getEventDispatcher(), all);
      Partitions partitions = new Partitions(context, split, publication, adopted, notes);
      fixes.decorate(
          stream ->
              new ForwardingStream(stream) {
                @Override
                protected @Nullable ByteBuffer pass(@Nullable ByteBuffer message)
                    throws SQLException {
                  if (System.nanoTime() - partitions.due >= 0) {
                    partitions.refresh();
                  }
                  return message;
                }
              });
      return Optional.of(partitions);
    }
  }

  private Partitions(
      PostgresSourceFetchTaskContext context,
      StreamSplit split,
      Publication publication,
      Set<TableId> adopted,
      @Nullable TableNotes notes)
      throws SQLException {
    this.context = context;
    this.publication = publication;
    this.adopted = adopted;
    this.notes = notes;
    OptionalInt restored = Progress.transactionIn(split.getStartingOffset().getOffset());
    this.start = restored.isPresent() ? restored.getAsInt() : nextTransaction();
    split
        .getFinishedSnapshotSplitInfos()
        .forEach(
            chunk ->
                Progress.transactionIn(chunk.getHighWatermark().getOffset())
                    .ifPresent(
                        id ->
                            since.merge(
                                chunk.getTableId().toString(),
                                id,
                                (one, other) -> one - other < 0 ? one : other)));
    if (notes != null) {
      notes
          .all(TableNotes.REREAD)
          .forEach(
              (table, note) ->
                  Progress.transactionIn(Progress.offsetIn(note))
                      .ifPresent(id -> since.merge(table, id, Partitions::later)));
    }
  }

  @Override
  public void describe(Relation relation) throws SQLException {
    if (!context.getTableFilter().isIncluded(relation.table)) {
      refresh();
    }
  }

  private void refresh() throws SQLException {
    due = System.nanoTime() + INTERVAL;
    String now =
        context.getConnection().queryAndMap(VERSION, rows -> rows.next() ? rows.getString(1) : "");
    if (now.equals(version)) {
      return;
    }
    List<Leaf> leaves = publication.leaves(context.getConnection().connection(), null);
    Set<TableId> parents =
        leaves.stream()
            .filter(
                leaf ->
                    leaf.isPartition
                        && (publication.captured.test(leaf.id)
                            || leaf.parents.stream().anyMatch(publication.captured)))
            .flatMap(leaf -> leaf.parents.stream())
            .collect(Collectors.toSet());
    Map<TableId, TableId> found = new HashMap<>();
    for (Leaf leaf : leaves) {
      TableId holder = leaf.publishedAs;
      if (holder != null
          && (holder.equals(leaf.id)
              ? publication.isNewSibling(leaf) && !Collections.disjoint(parents, leaf.parents)
              : publication.captured.test(holder))) {
        found.put(leaf.id, holder);
        if (!followed.containsKey(leaf.id)) {
          requireEmpty(leaf, holder);
        }
      }
    }
    followed.forEach(
        (partition, holder) -> {
          if (notes != null && !holder.equals(partition) && !found.containsKey(partition)) {
            notes.markStale(holder.toString(), "a partition was dropped or detached");
          }
        });
    found.keySet().stream()
        .filter(partition -> partition.equals(found.get(partition)))
        .forEach(adopted::add);
    followed = found;
    version = now;
  }

  /** Stops if a partition has been attached with rows in it since its table was read. */
  private void requireEmpty(Leaf leaf, TableId holder) throws SQLException {
    int read = later(start, since.getOrDefault(holder.toString(), start));
    int next = nextTransaction();
    for (Map.Entry<Long, Integer> attachment : leaf.attachments.entrySet()) {
      int by = attachment.getValue();
      if (by - read >= 0 && next - by >= 0 && hadRows(leaf, attachment.getKey())) {
        throw Stop.of(
            holder,
            String.format(
                "Partition %s was attached to table %s with rows in it, and the log does not have them. To go on, %s.",
                leaf.id, leaf.parents.get(0), Stop.READ_AGAIN));
      }
    }
  }

  private boolean hadRows(Leaf leaf, long attached) throws SQLException {
    String name = leaf.id.toQuotedString('"');
    Connection database = context.getConnection().connection();
    try (PreparedStatement query = database.prepareStatement(ATTACHMENT);
        Statement scan = database.createStatement()) {
      query.setString(1, name);
      query.setString(2, name);
      query.setString(3, Long.toString(attached));
      try (ResultSet facts = query.executeQuery()) {
        if (!facts.next() || !facts.getBoolean(3)) {
          return false;
        }
        // A grant on the parent does not cover a partition under its own name.
        return facts.getBoolean(2)
            ? scan.executeQuery(
                    String.format(Locale.ROOT, OLDER_ROW, name, attached, !facts.getBoolean(1)))
                .next()
            : !facts.getBoolean(1);
      }
    }
  }

  private int nextTransaction() throws SQLException {
    return context
        .getConnection()
        .queryAndMap(
            "SELECT txid_snapshot_xmax(txid_current_snapshot())",
            rows -> rows.next() ? (int) rows.getLong(1) : 0);
  }

  /** Transaction ids wrap around. */
  private static int later(int one, int other) {
    return one - other > 0 ? one : other;
  }
}
