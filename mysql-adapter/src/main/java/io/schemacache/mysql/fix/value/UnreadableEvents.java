package io.schemacache.mysql.fix.value;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import io.schemacache.internal.runtime.Stop;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;
import org.apache.flink.cdc.connectors.mysql.table.StartupMode;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;

/** What the stops for events that Debezium cannot read have in common. */
public final class UnreadableEvents {
  static final String WAY_ON =
      " The connector cannot read what has been logged in that form, so then "
          + Stop.READ_AGAIN
          + ".";

  private UnreadableEvents() {}

  /** A job that starts at a timestamp reads its way there, and wants no earlier row. */
  public static boolean isWanted(Event event, StatefulTaskContext context) {
    StartupOptions start = context.getSourceConfig().getStartupOptions();
    return start.startupMode != StartupMode.TIMESTAMP
        || event.getHeader().getTimestamp() >= 1000 * start.binlogOffset.getTimestampSec();
  }

  /** Returns an event's place in the binlog, as {@code mysqlbinlog} takes it. */
  public static String placeOf(Event event, StatefulTaskContext context) {
    return context.getBinaryLogClient().getBinlogFilename()
        + ":"
        + event.<EventHeaderV4>getHeader().getPosition();
  }
}
