package io.schemacache.postgres.fix.value;

import static java.util.Objects.requireNonNull;

import io.debezium.data.Envelope;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Relation;
import io.schemacache.postgres.fix.table.Publication;
import io.schemacache.postgres.fix.table.TableFacts;
import io.schemacache.postgres.fix.table.WeakIdentities;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Stops at the first change of a captured table that the log does not have whole. Without REPLICA
 * IDENTITY FULL, stock fails on an UPDATE, and makes up zeros for a DELETE and a placeholder for a
 * large value.
 *
 * <p>A change that comes under a root's name has its partition's identity, and does not say which
 * partition that is. But the server describes each partition just before its first change.
 */
public final class ReplicaIdentity implements MessageCheck {
  /** The type and the relation. */
  private static final int HEAD = 5;

  private final PostgresSourceFetchTaskContext context;
  private final PostgresSourceConfig config;
  private final RecordUse use;
  private final Publication publication;
  private final Map<Integer, Relation> captured = new HashMap<>();

  /** For each captured table, the tables that hold its rows and log only their keys. */
  private final Map<Integer, Map<Integer, Relation>> keyedOnly = new HashMap<>();

  private @Nullable Relation justDescribed;

  public ReplicaIdentity(
      PostgresSourceFetchTaskContext context,
      PostgresSourceConfig config,
      RecordUse use,
      Publication publication) {
    this.publication = publication;
    this.context = context;
    this.config = config;
    this.use = use;
  }

  @Override
  public void describe(Relation relation) {
    captured.remove(relation.id);
    if (context.getTableFilter().isIncluded(relation.table)) {
      captured.put(relation.id, relation);
    }
    note(relation.id, relation.id, relation); // A TRUNCATE describes several before one message.
    justDescribed = relation;
  }

  @Override
  public void see(byte type, ByteBuffer message, boolean dropped) throws SQLException {
    int id = MessageCheck.relationOf(type, message);
    if (justDescribed != null && type != 'Y') {
      if (id != 0 && id != justDescribed.id) {
        note(id, id, null);
        note(id, justDescribed.id, justDescribed);
      }
      justDescribed = null;
    }
    if (!dropped
        && !keyedOnly.isEmpty()
        && (type == 'U' || type == 'D')
        && keyedOnly.containsKey(id)) {
      check(type == 'U' ? Envelope.Operation.UPDATE : Envelope.Operation.DELETE, id, message);
    }
  }

  /** Takes null for a root, which holds no rows itself. */
  private void note(int table, int holder, @Nullable Relation described) {
    Map<Integer, Relation> holders = keyedOnly.computeIfAbsent(table, key -> new TreeMap<>());
    holders.remove(holder);
    if (described != null && !described.hasFullIdentity) {
      holders.put(holder, described);
    }
    if (holders.isEmpty() || !captured.containsKey(table)) {
      keyedOnly.remove(table);
    }
  }

  private void check(Envelope.Operation operation, int id, ByteBuffer message) throws SQLException {
    Relation table = requireNonNull(captured.get(id));
    Collection<Relation> holders = requireNonNull(keyedOnly.get(id)).values();
    Predicate<String> inKey =
        name ->
            holders.stream()
                .flatMap(each -> each.attributes.stream())
                .anyMatch(each -> each.inIdentity && each.name.equals(name));
    List<String> names = table.columnNames();
    byte[] forms = formsIn(message, names.size());
    boolean hasOldImage = message.get(message.position() + HEAD) != 'N';
    // An image of the key alone has NULL in every other column.
    if (context.getDbzConnectorConfig().getSkippedOperations().contains(operation)
        || (hasOldImage
            && IntStream.range(0, names.size())
                .anyMatch(i -> forms[i] != 'n' && !inKey.test(names.get(i))))) {
      return;
    }
    for (int i = 0; i < forms.length; i++) {
      String name = names.get(i % names.size());
      if (use.takes(name)
          && (use.needsOldImages ? !hasOldImage || !inKey.test(name) : forms[i] == 'u')) {
        throw stop(table.table, name, operation, holders);
      }
    }
  }

  /**
   * Names the other tables that would stop the job too, since the log may have changes of theirs
   * already.
   */
  private Stop stop(
      TableId table, String column, Envelope.Operation operation, Collection<Relation> holders)
      throws SQLException {
    Connection database = context.getConnection().connection();
    WeakIdentities others = publication.weakIdentities(database).besides(table);
    List<TableId> lost = new ArrayList<>(Collections.singleton(table));
    lost.addAll(others.changed());
    return new Stop(
        lost,
        String.format(
            "Column %s of table %s is not in the log for one %s, since the table's replica identity is not FULL. %s That does not change what has been logged, so then %s.%s",
            column,
            table,
            operation,
            new TableFacts(database, config, table)
                .wayToFullIdentity(
                    holders.stream().map(each -> each.table).collect(Collectors.toList())),
            Stop.READ_AGAIN,
            others.isEmpty() ? "" : "\n" + others.describe()));
  }

  /** Returns each cell's form, for one image after the other: NULL, unchanged or text. */
  private static byte[] formsIn(ByteBuffer message, int columns) {
    ByteArrayOutputStream forms = new ByteArrayOutputStream();
    for (int at = message.position() + HEAD; at < message.limit(); ) {
      at += 3; // The image's kind and width.
      for (int i = 0; i < columns; i++) {
        byte form = message.get(at++);
        forms.write(form);
        at += form == 't' ? 4 + message.getInt(at) : 0;
      }
    }
    return forms.toByteArray();
  }
}
