package io.schemacache.postgres.fix.reader;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.postgres.fix.position.RestorePosition;
import io.schemacache.postgres.fix.table.NamesBeyondAscii;
import io.schemacache.postgres.fix.value.StreamCells;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** Stock's decoder of {@code pgoutput}, with the fixes that need to see its messages. */
public final class FixedDecoder extends PgOutputMessageDecoder {
  private final StreamFixes fixes;
  private final List<MessageCheck> checks;
  private final @Nullable NamesBeyondAscii names;
  private final MessageDecoderContext context;
  private final PostgresConnection connection;

  FixedDecoder(
      MessageDecoderContext context,
      PostgresConnection connection,
      StreamFixes fixes,
      List<MessageCheck> checks,
      @Nullable NamesBeyondAscii names) {
    super(context, connection);
    this.context = context;
    this.connection = connection;
    this.fixes = fixes;
    this.checks = checks;
    this.names = names;
  }

  /** Debezium's locator is not asked: {@link RestorePosition} takes its place. */
  @Override
  public boolean shouldMessageBeSkipped(
      ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
    byte type = message.get(message.position());
    if (type == 'B') {
      //   | 'B' | commit's position: 8 | commit's time: 8 | transaction: 4 |
      fixes.place.begin(
          message.getLong(message.position() + 1),
          Integer.toUnsignedLong(message.getInt(message.position() + 17)));
    }
    boolean dropped = fixes.drops(type, received.asLong());
    try {
      int table = MessageCheck.relationOf(type, message);
      dropped = dropped || (table != 0 && isPassedOver(table, false));
      Relation relation = type == 'R' ? new Relation(message) : null;
      for (MessageCheck check : checks) {
        if (relation != null) {
          check.describe(relation);
        } else {
          check.see(type, message, dropped);
        }
      }
    } catch (SQLException e) {
      throw Failures.rethrow(e); // Debezium's loop declares it.
    }
    return dropped;
  }

  @Override
  public void processNotEmptyMessage(
      ByteBuffer message, ReplicationMessageProcessor processor, TypeRegistry types)
      throws SQLException, InterruptedException {
    if (names != null && message.get(message.position()) == 'R') {
      Relation relation = new Relation(message);
      if (!relation.isAscii()) {
        context
            .getSchema()
            .applySchemaChangesForTable(
                relation.id, names.tableOf(relation, this, context, connection, types));
        return;
      }
    }
    super.processNotEmptyMessage(
        message.get(message.position()) == 'T' ? withoutPassedOver(message) : message,
        change -> processor.process(StreamCells.in(change, fixes.textTypes)),
        types);
  }

  public IntPredicate textTypes() {
    return fixes.textTypes;
  }

  private boolean isPassedOver(int relation, boolean truncates) throws SQLException {
    for (int i = 0; i < checks.size(); i++) {
      if (checks.get(i).passesOver(relation, truncates)) {
        return true;
      }
    }
    return false;
  }

  private ByteBuffer withoutPassedOver(ByteBuffer truncate) throws SQLException {
    //   | 'T' | relations: 4 | options: 1 | each relation: 4 |
    ByteBuffer kept =
        ByteBuffer.allocate(truncate.remaining())
            .put(truncate.get())
            .putInt(truncate.getInt())
            .put(truncate.get());
    while (truncate.hasRemaining()) {
      int relation = truncate.getInt();
      if (!isPassedOver(relation, true)) {
        kept.putInt(relation);
      }
    }
    return ByteBuffer.wrap(kept.putInt(1, (kept.position() - 6) / 4).array(), 0, kept.position());
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithMetadata(
      ChainedLogicalStreamBuilder stock, Function<Integer, Boolean> hasVersion) {
    return fixes.opening(super.optionsWithMetadata(stock, hasVersion));
  }

  @Override
  public void close() {
    fixes.closed();
    super.close();
  }
}
