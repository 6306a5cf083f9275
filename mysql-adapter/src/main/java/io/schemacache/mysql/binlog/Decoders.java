package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.mysql.fix.value.NegativeTime;
import java.util.EnumMap;
import java.util.Map;

/** Puts our decoders in front of a client's own. For the binlog thread. */
final class Decoders {
  private final Map<EventType, EventDataDeserializer<?>> slots;
  private final GtidDecoder gtids;

  /** Changes nothing unless it finds all that it expects. */
  Decoders(EventDeserializer events, Supervisor supervisor) throws ReflectiveOperationException {
    this.slots = ClientAccess.decodersOf(events);
    EventBody body = new EventBody();
    body.tryOut();
    TableMapDecoder plans =
        new TableMapDecoder(
            stock(EventType.TABLE_MAP, TableMapEventDataDeserializer.class), body, supervisor);
    CellConfirmations confirmations = new CellConfirmations();
    Map<EventType, EventDataDeserializer<?>> ours = new EnumMap<>(EventType.class);
    for (RowsEvent kind : RowsEvent.values()) {
      ours.put(
          kind.type,
          new RowsDecoder(
              kind, stock(kind.type, kind.stockClass), body, plans, confirmations, supervisor));
    }
    ours.put(EventType.TABLE_MAP, plans);
    this.gtids =
        new GtidDecoder(stock(EventType.GTID, GtidEventDataDeserializer.class), body, supervisor);
    ours.put(EventType.GTID, gtids);
    slots.putAll(ours);
  }

  /** On connecting, the client pairs a GTID decoder that is not its own with one that is. */
  void reconnected() {
    slots.put(EventType.GTID, gtids);
  }

  private <T> T stock(EventType type, Class<T> expected) throws ReflectiveOperationException {
    Object decoder = slots.get(type);
    if (decoder == null || (decoder.getClass() != expected && !NegativeTime.owns(decoder))) {
      throw new ReflectiveOperationException(type + " is not decoded by " + expected.getName());
    }
    return expected.cast(decoder);
  }
}
