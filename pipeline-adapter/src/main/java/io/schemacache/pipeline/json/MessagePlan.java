package io.schemacache.pipeline.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.schemacache.HandOverReason;
import io.schemacache.internal.plan.HandOver;
import io.schemacache.internal.row.RowView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;

/** Writes the message of one kind of change to one table. */
final class MessagePlan {
  private static final byte[][] NO_ENVELOPE = {{}, {}};

  private final JsonRow row;

  /** The text before, between and after the images. */
  private final byte[][] envelope;

  private MessagePlan(JsonRow row, byte[][] envelope) {
    this.row = row;
    this.envelope = envelope;
  }

  static MessagePlan bare(JsonRow row) {
    return new MessagePlan(row, NO_ENVELOPE);
  }

  /**
   * Takes the envelope from stock's message for a sample, so that it is stock's under any option.
   */
  static MessagePlan enveloped(JsonRow row, DataChangeEvent sample, byte[] message)
      throws HandOver {
    String rest = new String(message, ISO_8859_1);
    List<byte[]> envelope = new ArrayList<>();
    for (RecordData image : Arrays.asList(sample.before(), sample.after())) {
      if (image != null) {
        String text = new String(row.toBytes(image), ISO_8859_1);
        int at = rest.indexOf(text);
        if (at < 0) {
          throw new HandOver(HandOverReason.SELF_CHECK_FAILED, "the message's envelope");
        }
        envelope.add(rest.substring(0, at).getBytes(ISO_8859_1));
        rest = rest.substring(at + text.length());
      }
    }
    envelope.add(rest.getBytes(ISO_8859_1));
    return new MessagePlan(row, envelope.toArray(new byte[0][]));
  }

  /** Returns a plan with the same envelope. */
  MessagePlan with(JsonRow other) {
    return new MessagePlan(other, envelope);
  }

  /** Takes scratch space, with two bounds for each field. */
  byte[] write(DataChangeEvent change, int[] bounds, JsonBytes out) {
    out.clear();
    out.put(envelope[0]);
    RowView before = envelope.length > 2 ? new RowView(change.before()) : null;
    if (before != null) {
      row.write(before, null, bounds, out);
      out.put(envelope[1]);
    }
    row.write(
        new RowView(change.op() == OperationType.DELETE ? change.before() : change.after()),
        before,
        bounds,
        out);
    return out.put(envelope[envelope.length - 1]).finish();
  }

  int fields() {
    return row.size();
  }

  long bytes() {
    return row.bytes() + Stream.of(envelope).mapToLong(part -> 16 + part.length).sum();
  }
}
