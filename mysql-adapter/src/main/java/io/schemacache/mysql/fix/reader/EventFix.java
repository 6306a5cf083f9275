package io.schemacache.mysql.fix.reader;

import com.github.shyiko.mysql.binlog.BinaryLogClient.EventListener;
import com.github.shyiko.mysql.binlog.event.Event;

/** Stands between the binlog client and Debezium's listeners. For the binlog thread. */
public interface EventFix {
  /** Makes the fix for a client that has connected and has not read an event. */
  interface Factory {
    EventFix create(BinlogReading reading);
  }

  /** Passes on the event, or others in its place. Whatever this throws ends the reading. */
  void accept(Event event, EventListener next) throws Exception;
}
