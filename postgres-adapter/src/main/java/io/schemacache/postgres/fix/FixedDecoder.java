package io.schemacache.postgres.fix;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.schemacache.internal.reflect.Failures;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** Stock's decoder of {@code pgoutput}, with the fixes that need to see its messages. */
public final class FixedDecoder extends PgOutputMessageDecoder {
  private final List<MessageFix> fixes;
  private final WholeImages images;
  private final @Nullable NamesBeyondAscii names;
  private final MessageDecoderContext context;
  private final PostgresConnection connection;

  FixedDecoder(
      MessageDecoderContext context,
      PostgresConnection connection,
      List<MessageFix> fixes,
      WholeImages images,
      @Nullable NamesBeyondAscii names) {
    super(context, connection);
    this.context = context;
    this.connection = connection;
    this.fixes = fixes;
    this.images = images;
    this.names = names;
  }

  /** Debezium's locator is not asked: {@link RestorePosition} takes its place. */
  @Override
  public boolean shouldMessageBeSkipped(
      ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
    byte type = message.get(message.position());
    boolean dropped = false;
    try {
      for (MessageFix fix : fixes) {
        dropped |= fix.drops(type, message, received.asLong());
      }
      if (!dropped) {
        images.check(type, message);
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
        message, change -> processor.process(StreamCells.in(change)), types);
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithMetadata(
      ChainedLogicalStreamBuilder stock, Function<Integer, Boolean> hasVersion) {
    ChainedLogicalStreamBuilder builder = super.optionsWithMetadata(stock, hasVersion);
    for (MessageFix fix : fixes) {
      builder = fix.opening(builder);
    }
    return builder;
  }

  @Override
  public void close() {
    fixes.forEach(MessageFix::closed);
    super.close();
  }
}
