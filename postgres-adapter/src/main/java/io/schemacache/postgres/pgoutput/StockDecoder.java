package io.schemacache.postgres.pgoutput;

import io.debezium.connector.postgresql.PostgresChangeRecordEmitter;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.util.Clock;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.runtime.LeaveToStock;
import io.schemacache.postgres.fix.reader.FixedDecoder;
import io.schemacache.postgres.fix.value.StreamCells;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * The one way into stock's decoder and emitter: their state, and what they make of a cell or of a
 * whole message.
 */
final class StockDecoder implements CellReader.Fallback {
  final MessageDecoder decoder;
  final PostgresSchema schema;
  private final PostgresConnectorConfig config;
  private final PostgresConnection connection;
  private final boolean includeUnknown;
  private final java.lang.reflect.Field commitTime;
  private final java.lang.reflect.Field transaction;

  /** Takes the connection with which the emitter would read arrays. */
  StockDecoder(MessageDecoder decoder, PostgresConnection connection)
      throws ReflectiveOperationException {
    if (decoder.getClass() != PgOutputMessageDecoder.class && !(decoder instanceof FixedDecoder)) {
      throw new ReflectiveOperationException(
          "The messages are decoded by " + decoder.getClass().getName());
    }
    MessageDecoderContext context =
        Fields.read(decoder, "decoderContext", MessageDecoderContext.class);
    this.decoder = decoder;
    this.schema = context.getSchema();
    this.config = context.getConfig();
    this.connection = connection;
    this.includeUnknown =
        Fields.read(config, "config", io.debezium.config.Configuration.class)
            .getBoolean(PostgresConnectorConfig.INCLUDE_UNKNOWN_DATATYPES);
    this.commitTime = Fields.topmost(decoder.getClass(), "commitTimestamp");
    this.transaction = Fields.topmost(decoder.getClass(), "transactionId");
  }

  @Override
  public @Nullable Object read(CellPlan plan, int index, String text) throws LeaveToStock {
    Column column = plan.table.columns().get(index);
    Supplier<@Nullable Object> stock =
        () ->
            PgOutputReplicationMessage.getValue(
                column.name(),
                plan.types[index],
                column.typeExpression(),
                text,
                () -> (BaseConnection) connection.connection(),
                includeUnknown,
                schema.getTypeRegistry());
    try {
      return decoder instanceof FixedDecoder
          ? StreamCells.read(plan.types[index], text, ((FixedDecoder) decoder).textTypes(), stock)
          : stock.get();
    } catch (RuntimeException e) {
      throw new LeaveToStock(); // Stock throws this later, where its failure handling mode applies.
    }
  }

  /** Returns the message of these cells, in the current transaction. */
  RowMessage messageOf(CellReader cells, ByteBuffer bytes) throws IllegalAccessException {
    return new RowMessage(
        cells,
        (Instant) commitTime.get(decoder),
        (Long) transaction.get(decoder),
        () -> decode(bytes));
  }

  /**
   * Names what stock makes differently of the same bytes, without any value. It throws if stock
   * does.
   */
  Optional<String> difference(CellReader ours, RowMessage message, ByteBuffer bytes) {
    ReplicationMessage theirs = decode(bytes);
    if (!headOf(message).equals(headOf(theirs))) {
      return Optional.of("outside the columns");
    }
    Emitter emitter = new Emitter(ours.plan.table.id(), theirs);
    Optional<String> before = difference(ours.plan, ours.before, emitter.getOldColumnValues());
    return before.isPresent()
        ? before
        : difference(ours.plan, ours.after, emitter.getNewColumnValues());
  }

  private static List<Object> headOf(ReplicationMessage message) {
    return Arrays.asList(
        message.getOperation(),
        message.getTable(),
        message.getCommitTime(),
        message.getTransactionId(),
        message.isLastEventForLsn(),
        message.shouldSchemaBeSynchronized());
  }

  private static Optional<String> difference(
      CellPlan plan, @Nullable Object @Nullable [] ours, Object @Nullable [] theirs) {
    if (ours == null || theirs == null || ours.length != theirs.length) {
      return ours == null && theirs == null ? Optional.empty() : Optional.of("the number of cells");
    }
    // An array has no equals. Like every cell of that kind, it is made by stock's own code.
    return IntStream.range(0, ours.length)
        .filter(
            i ->
                !Objects.deepEquals(ours[i], theirs[i])
                    && !(plan.kinds[i] == CellKind.STOCK
                        && ours[i] != null
                        && theirs[i] != null
                        && ours[i].getClass() == theirs[i].getClass()))
        .mapToObj(i -> "column " + plan.table.columns().get(i).name())
        .findFirst();
  }

  /** Decoding a row changes nothing in the decoder. */
  private ReplicationMessage decode(ByteBuffer bytes) {
    List<ReplicationMessage> decoded = new ArrayList<>(1);
    try {
      decoder.processMessage(bytes.duplicate(), decoded::add, schema.getTypeRegistry());
    } catch (SQLException | InterruptedException e) {
      throw Failures.rethrow(e);
    }
    return decoded.get(0);
  }

  /** Opens the emitter's two methods. */
  private final class Emitter extends PostgresChangeRecordEmitter {
    Emitter(TableId table, ReplicationMessage message) {
      super(null, null, Clock.SYSTEM, config, schema, connection, table, message);
    }

    @Override
    protected Object[] getOldColumnValues() {
      return super.getOldColumnValues();
    }

    @Override
    protected Object[] getNewColumnValues() {
      return super.getNewColumnValues();
    }
  }
}
