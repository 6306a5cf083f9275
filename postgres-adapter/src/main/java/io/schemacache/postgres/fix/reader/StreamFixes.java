package io.schemacache.postgres.fix.reader;

import io.schemacache.internal.reflect.Forwarding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.postgresql.replication.PGReplicationStream;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/** The fixes of one stream, which either plug-in's decoder runs. For the reader's thread. */
public final class StreamFixes {
  public final Place place = new Place();

  /** The types whose cells are to be the server's text. */
  final IntPredicate textTypes;

  private final List<MessageFix> fixes = new ArrayList<>();
  private UnaryOperator<PGReplicationStream> decoration = stream -> stream;

  /** The position before which the fixes need to know where a transaction commits. */
  private LongSupplier horizon = () -> 0;

  public StreamFixes(IntPredicate textTypes) {
    this.textTypes = textTypes;
  }

  public void add(MessageFix fix) {
    fixes.add(fix);
  }

  public void needCommitsBefore(LongSupplier position) {
    LongSupplier earlier = horizon;
    horizon = () -> Math.max(earlier.getAsLong(), position.getAsLong());
  }

  long horizon() {
    return horizon.getAsLong();
  }

  /** Puts something around the driver's stream, and around what is there already. */
  public void decorate(UnaryOperator<PGReplicationStream> outer) {
    UnaryOperator<PGReplicationStream> inner = decoration;
    decoration = stream -> outer.apply(inner.apply(stream));
  }

  ChainedLogicalStreamBuilder opening(ChainedLogicalStreamBuilder builder) {
    return Forwarding.allBut(
        ChainedLogicalStreamBuilder.class,
        builder,
        "start",
        () -> decoration.apply(builder.start()));
  }

  /** Takes each message, after {@link Place#begin} if it starts a transaction. */
  public boolean drops(byte type, long lsn) {
    if (MessageFix.isChange(type)) {
      place.change(lsn);
    }
    boolean dropped = false;
    for (MessageFix fix : fixes) {
      dropped |= fix.drops(type, place);
    }
    return dropped;
  }

  public void closed() {
    fixes.forEach(MessageFix::closed);
  }
}
