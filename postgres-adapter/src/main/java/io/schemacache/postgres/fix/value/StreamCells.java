package io.schemacache.postgres.fix.value;

import io.debezium.connector.postgresql.PgOid;
import io.debezium.connector.postgresql.PostgresStreamingChangeEventSource.PgConnectionSupplier;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputReplicationMessage;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a cell's text where Debezium's decoder would lose the value. It rounds money to a double,
 * fails on an infinite numeric, and gives NULL for a type that it does not know, such as ltree.
 */
public final class StreamCells {
  private StreamCells() {}

  /** Returns the cell for a text, which is stock's wherever that is right. */
  public static Object read(
      PostgresType type, String text, IntPredicate asText, Supplier<@Nullable Object> stock) {
    int root = type.getRootType().getOid();
    Object cell =
        root == PgOid.MONEY
                || asText.test(root)
                || (root == PgOid.NUMERIC && text.endsWith("Infinity"))
            ? null
            : stock.get();
    return cell == null ? text : cell;
  }

  /** Has the columns of a change that stock has decoded give these cells. */
  public static ReplicationMessage in(ReplicationMessage change, IntPredicate asText) {
    if (change != null && change.getClass() == PgOutputReplicationMessage.class) {
      Stream.of(change.getOldTupleList(), change.getNewTupleList())
          .filter(Objects::nonNull)
          .forEach(
              tuple ->
                  tuple.replaceAll(
                      column -> column.isToastedColumn() ? column : new Fixed(column, asText)));
    }
    return change;
  }

  private static final class Fixed implements ReplicationMessage.Column {
    private final ReplicationMessage.Column stock;

    private final IntPredicate asText;

    Fixed(ReplicationMessage.Column stock, IntPredicate asText) {
      this.asText = asText;
      this.stock = stock;
    }

    /** Stock's column shows its text only as {@code name(type)=text}, and a NULL in no such way. */
    @Override
    public @Nullable Object getValue(PgConnectionSupplier connection, boolean unknownTypes) {
      String shown = stock.toString();
      return shown.startsWith(getName() + "(")
          ? read(
              getType(),
              shown.substring(shown.indexOf(")=", getName().length()) + 2),
              asText,
              () -> stock.getValue(connection, unknownTypes))
          : null;
    }

    @Override
    public String getName() {
      return stock.getName();
    }

    @Override
    public PostgresType getType() {
      return stock.getType();
    }

    @Override
    public ReplicationMessage.ColumnTypeMetadata getTypeMetadata() {
      return stock.getTypeMetadata();
    }

    @Override
    public boolean isOptional() {
      return stock.isOptional();
    }
  }
}
