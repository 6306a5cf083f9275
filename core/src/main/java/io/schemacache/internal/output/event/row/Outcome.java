package io.schemacache.internal.output.event.row;

import io.schemacache.HandOverReason;
import org.apache.flink.cdc.common.data.RecordData;
import org.jspecify.annotations.Nullable;

/** What became of a record's images: their {@link Rows}, or a {@link HandOver}. */
public abstract class Outcome {
  private Outcome() {}

  /** A record's one or two rows, in the order in which stock converts them. */
  public static final class Rows extends Outcome {
    public final RecordData first;
    public final @Nullable RecordData second;

    public Rows(RecordData first, @Nullable RecordData second) {
      this.first = first;
      this.second = second;
    }
  }

  /** Why stock's code must make the rows. */
  public static final class HandOver extends Outcome {
    public final HandOverReason reason;

    /** For the log, so it holds no row values. */
    public final String detail;

    public final @Nullable Throwable failure;

    public HandOver(HandOverReason reason, String detail) {
      this(reason, detail, null);
    }

    public HandOver(Throwable failure) {
      this(HandOverReason.FAILURE, failure.getClass().getName(), failure);
    }

    private HandOver(HandOverReason reason, String detail, @Nullable Throwable failure) {
      this.reason = reason;
      this.detail = detail;
      this.failure = failure;
    }

    /** Gives the reason, the detail and the remedy. */
    @Override
    public String toString() {
      return reason + " (" + detail + "). " + reason.remedy();
    }
  }
}
