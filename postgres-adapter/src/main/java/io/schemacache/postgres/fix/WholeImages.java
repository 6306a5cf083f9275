package io.schemacache.postgres.fix;

import io.debezium.data.Envelope;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.internal.source.RecordUse;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Stops at the first change of a captured table that the log or Debezium does not have whole.
 * Without REPLICA IDENTITY FULL, stock fails on an UPDATE, and makes up zeros for a DELETE and a
 * placeholder for a large value. For the reader's thread.
 */
final class WholeImages {
  static final String REMEDY =
      "Give the table REPLICA IDENTITY FULL. That does not change what has been logged, so then"
          + " start the job anew, with a snapshot.";

  private final PostgresSourceFetchTaskContext context;
  private final RecordUse use;
  private final PostgresSourceConfig config;
  private final Map<Integer, Relation> keyedOnly = new HashMap<>();

  WholeImages(PostgresSourceFetchTaskContext context, PostgresSourceConfig config, RecordUse use) {
    this.config = config;
    this.context = context;
    this.use = use;
  }

  /** Sees each message that is not dropped, and leaves its position. */
  void check(byte type, ByteBuffer message) throws SQLException {
    if (type == 'R') {
      describe(new Relation(message));
    } else if (!keyedOnly.isEmpty() && (type == 'U' || type == 'D')) {
      Relation relation = keyedOnly.get(message.getInt(message.position() + 1));
      if (relation != null) {
        checkChange(
            type == 'U' ? Envelope.Operation.UPDATE : Envelope.Operation.DELETE, relation, message);
      }
    }
  }

  /** Debezium's table finds a column by its name in lower case, so it keeps only one of two. */
  static void requireDistinct(TableId table, List<String> columns) {
    Map<String, String> seen = new HashMap<>();
    for (String column : columns) {
      String twin = seen.put(column.toLowerCase(Locale.ROOT), column);
      if (twin != null) {
        throw Stop.at(
            table,
            column,
            "differs from column "
                + twin
                + " only in letter case, so the connector takes them for one."
                + " Rename one of them, and start the job anew, with a snapshot.");
      }
    }
  }

  private void describe(Relation relation) throws SQLException {
    keyedOnly.remove(relation.id);
    if (context.getTableFilter().isIncluded(relation.table)) {
      requireDistinct(
          relation.table,
          relation.attributes.stream().map(each -> each.name).collect(Collectors.toList()));
      requireNamedColumns(relation);
      if (use.needsWholeValues && !relation.hasFullIdentity) {
        keyedOnly.put(relation.id, relation);
      }
    }
  }

  /**
   * The server describes a table just before its first change. Stock would give a SQL table's
   * column its value in the snapshot, and NULL from then on.
   */
  private void requireNamedColumns(Relation relation) throws SQLException {
    Set<String> absent = new TreeSet<>(use.namedColumns);
    relation.attributes.forEach(each -> absent.remove(each.name));
    if (absent.isEmpty()) {
      return;
    }
    TableFacts facts = new TableFacts(context.getConnection().connection(), config, relation.table);
    for (String column : absent) {
      if (facts.generated.contains(column) || facts.unpublished.contains(column)) {
        throw Stop.at(
            relation.table,
            column,
            "is not in the log, since it is generated or the publication leaves it out. Take it out of the SQL table or compute it there, and start the job anew, with a snapshot.");
      }
    }
  }

  private void checkChange(Envelope.Operation operation, Relation relation, ByteBuffer message) {
    Optional<String> lacking;
    if (use.needsOldImages) {
      boolean hasOldImage = message.get(message.position() + 5) != 'N';
      lacking =
          relation.attributes.stream()
              .filter(each -> !hasOldImage || !each.inIdentity)
              .map(each -> each.name)
              .filter(use::takes)
              .findFirst();
    } else {
      lacking = unchangedIn(relation, message);
    }
    if (lacking.isPresent()
        && !context.getDbzConnectorConfig().getSkippedOperations().contains(operation)) {
      throw Stop.at(
          relation.table,
          lacking.get(),
          String.format(
              "is not in the log for one %s, since the table's replica identity is not FULL. Run ALTER"
                  + " TABLE %s REPLICA IDENTITY FULL. That does not change what has been logged, so"
                  + " then start the job anew, with a snapshot.",
              operation, relation.table.toDoubleQuotedString()));
    }
  }

  /** Names a column whose large value the message leaves out. */
  private Optional<String> unchangedIn(Relation relation, ByteBuffer message) {
    for (int at = message.position() + 5; at < message.limit(); ) {
      at += 3; // The tuple's kind and width.
      for (Relation.Attribute column : relation.attributes) {
        byte form = message.get(at++);
        if (form == 'u' && use.takes(column.name)) {
          return Optional.of(column.name);
        }
        at += form == 't' ? 4 + message.getInt(at) : 0;
      }
    }
    return Optional.empty();
  }
}
