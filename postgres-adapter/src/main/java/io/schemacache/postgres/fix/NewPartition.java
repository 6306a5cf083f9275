package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.relational.TableId;
import io.schemacache.internal.runtime.Stop;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stops at the first change of a captured table's partition that is not captured itself, such as
 * one that was made after the job's list of tables. 3.5 and 3.6 drop it.
 */
final class NewPartition implements MessageFix {
  private final Publication publication;
  private final Predicate<TableId> captured;
  private final PostgresConnection database;

  /**
   * A partition is described even if its rows come under its parent's name, so only a row stops.
   */
  private final Map<Integer, String> objections = new HashMap<>();

  NewPartition(Publication publication, Predicate<TableId> captured, PostgresConnection database) {
    this.publication = publication;
    this.captured = captured;
    this.database = database;
  }

  @Override
  public boolean drops(byte type, ByteBuffer message, long lsn) throws SQLException {
    if (type == 'R') {
      Relation relation = new Relation(message);
      objections.remove(relation.id);
      if (!captured.test(relation.table)) {
        publication
            .objectionToDropping(database.connection(), relation.id)
            .ifPresent(objection -> objections.put(relation.id, objection));
      }
    } else if (!objections.isEmpty() && (type == 'I' || type == 'U' || type == 'D')) {
      String objection = objections.get(message.getInt(message.position() + 1));
      if (objection != null) {
        throw new Stop(objection);
      }
    }
    return false;
  }
}
