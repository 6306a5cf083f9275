package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.LeaveToStock;
import java.io.IOException;

/**
 * A decoder in front of one of the client's own, which gets the same bytes whenever ours is in
 * doubt or fails.
 *
 * @param <T> what both make of an event
 */
abstract class PlannedDecoder<T extends EventData> implements EventDataDeserializer<T> {
  final EventBody body;
  final Supervisor supervisor;
  private final EventDataDeserializer<? extends T> stock;

  PlannedDecoder(EventDataDeserializer<? extends T> stock, EventBody body, Supervisor supervisor) {
    this.stock = stock;
    this.body = body;
    this.supervisor = supervisor;
  }

  /** Decodes the event that {@link #body} holds whole. */
  abstract T decode() throws LeaveToStock, IOException;

  /** Takes note of an event that was left to stock. */
  void count(T theirs) {}

  @Override
  public final T deserialize(ByteArrayInputStream in) throws IOException {
    if (!supervisor.mayRun() || !EventBody.fits(in)) {
      return handedOver(stock.deserialize(in));
    }
    if (body.read(in)) {
      try {
        return decode();
      } catch (LeaveToStock e) {
        // Stock decides.
      } catch (IOException | RuntimeException e) {
        T theirs =
            handedOver(stocksResult()); // As a rule, the event is corrupt and this throws too.
        supervisor.failed(e);
        return theirs;
      } catch (Error e) {
        supervisor.failed(e);
      }
    }
    return handedOver(stocksResult());
  }

  /** Has stock decode the event in {@link #body}. Its decoders keep no state. */
  final T stocksResult() throws IOException {
    return body.replayTo(stock);
  }

  private T handedOver(T theirs) {
    try {
      count(theirs);
    } catch (RuntimeException | Error e) {
      supervisor.failed(e);
    }
    return theirs;
  }
}
