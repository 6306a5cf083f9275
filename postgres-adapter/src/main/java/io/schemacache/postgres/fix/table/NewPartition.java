package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Relation;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stops at the first change of a table that holds rows of a captured one and is not captured
 * itself, such as a new partition that the source's patterns do not match. 3.5 and 3.6 drop it.
 */
public final class NewPartition implements MessageCheck {
  private final Publication publication;
  private final Predicate<TableId> captured;
  private final PostgresConnection database;

  /**
   * A partition is described even if its rows come under its parent's name, so only a row stops.
   */
  private final Map<Integer, Stop> objections = new HashMap<>();

  public NewPartition(
      Publication publication, Predicate<TableId> captured, PostgresConnection database) {
    this.publication = publication;
    this.captured = captured;
    this.database = database;
  }

  @Override
  public void describe(Relation relation) throws SQLException {
    objections.remove(relation.id);
    if (!captured.test(relation.table)) {
      publication
          .objectionToDropping(database.connection(), relation.id)
          .ifPresent(objection -> objections.put(relation.id, objection));
    }
  }

  @Override
  public void see(byte type, ByteBuffer message, boolean dropped) {
    Stop objection =
        objections.isEmpty() ? null : objections.get(MessageCheck.relationOf(type, message));
    if (objection != null) {
      throw objection;
    }
  }
}
