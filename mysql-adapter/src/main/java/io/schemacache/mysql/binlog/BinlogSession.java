package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.FormatDescriptionEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.connector.mysql.MySqlDatabaseSchema;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.relational.TableId;
import io.schemacache.internal.log.DebeziumAccess;
import io.schemacache.internal.log.StructPlans;
import io.schemacache.internal.log.Supervisor;
import org.apache.flink.cdc.connectors.mysql.debezium.task.context.StatefulTaskContext;

/**
 * The plans of one binlog client. As its listener, this runs on the binlog thread between events,
 * the only place where the client's decoders and the tables' schemas can be replaced with no race.
 */
public final class BinlogSession implements BinaryLogClient.EventListener {
  private final Supervisor supervisor;
  private final Decoders decoders;
  private final StructPlans structs;

  BinlogSession(
      EventDeserializer events,
      MySqlDatabaseSchema schemas,
      Supervisor supervisor,
      boolean structsStayPrivate)
      throws ReflectiveOperationException {
    this.supervisor = supervisor;
    this.structs = new StructPlans(schemas, new MySqlStructRules(), supervisor, structsStayPrivate);
    this.decoders = new Decoders(events, supervisor);
  }

  /**
   * Has a session start after the client's next event. Debezium's own listeners are there by then,
   * so ours comes last, and can let go of each event's rows.
   *
   * @param structsStayPrivate whether no user's code will see the records
   */
  public static void attach(Object taskContext, Supervisor supervisor, boolean structsStayPrivate) {
    StatefulTaskContext context = (StatefulTaskContext) taskContext;
    BinaryLogClient client = context.getBinaryLogClient();
    MySqlDatabaseSchema schemas = context.getDatabaseSchema();
    EventDispatcher<?, TableId> dispatcher = context.getDispatcher();
    client.registerEventListener(
        new BinaryLogClient.EventListener() {
          @Override
          public void onEvent(com.github.shyiko.mysql.binlog.event.Event event) {
            try {
              client.unregisterEventListener(this);
              if (supervisor.mayRun()) {
                BinlogSession session =
                    new BinlogSession(
                        ClientAccess.eventDeserializer(client),
                        schemas,
                        supervisor,
                        structsStayPrivate);
                DebeziumAccess.rememberLastTable(dispatcher);
                client.registerEventListener(session);
                session.onEvent(event);
                supervisor.installed();
              }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
              supervisor.cannotHook(e);
            }
          }
        });
  }

  /** Must not throw an exception, which the client would log along with the event's rows. */
  @Override
  public void onEvent(com.github.shyiko.mysql.binlog.event.Event event) {
    structs.endEvent();
    try {
      EventData data = event.getData();
      if (!supervisor.mayRun()) {
        return;
      }
      if (data instanceof TableMapEventData) {
        TableMapEventData map = (TableMapEventData) data;
        structs.plan(new TableId(map.getDatabase(), null, map.getTable()));
      } else if (data instanceof FormatDescriptionEventData) {
        decoders.reconnected();
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      supervisor.cannotHook(e);
    }
  }
}
