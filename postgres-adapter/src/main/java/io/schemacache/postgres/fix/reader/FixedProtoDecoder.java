package io.schemacache.postgres.fix.reader;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.connection.pgproto.PgProtoMessageDecoder;
import io.schemacache.postgres.fix.position.RestorePosition;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** Stock's decoder of {@code decoderbufs}, with the fixes that need to see its messages. */
final class FixedProtoDecoder extends PgProtoMessageDecoder {
  private final StreamFixes fixes;
  private volatile @Nullable ReadAhead stream;

  FixedProtoDecoder(StreamFixes fixes) {
    this.fixes = fixes;
    fixes.decorate(inner -> stream = new ReadAhead(inner, fixes::horizon));
  }

  /** Debezium's locator is not asked: {@link RestorePosition} takes its place. */
  @Override
  public boolean shouldMessageBeSkipped(
      ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
    ProtoHead head = new ProtoHead(message);
    if (head.type == 'B') {
      fixes.place.begin(requireNonNull(stream).commit(), head.transaction);
    }
    return fixes.drops(head.type, received.asLong());
  }

  @Override
  public ChainedLogicalStreamBuilder optionsWithMetadata(
      ChainedLogicalStreamBuilder stock, Function<Integer, Boolean> hasVersion) {
    return fixes.opening(super.optionsWithMetadata(stock, hasVersion));
  }

  @Override
  public void close() {
    ReadAhead open = stream;
    if (open != null) {
      open.forget();
    }
    fixes.closed();
    super.close();
  }
}
