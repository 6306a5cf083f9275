package io.schemacache.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.LeaveToStock;
import java.io.IOException;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decodes GTID events, where stock calls {@code String.format} for each byte of the server's id.
 */
final class GtidDecoder extends PlannedDecoder<GtidEventData> {
  //   | flags: 1 | server's UUID: 16 | transaction number: 8 | more, which stock ignores |
  private static final int LENGTH = 25;

  private long events;
  private Locale locale = Locale.ROOT;
  private boolean plainDigits = true;
  private @Nullable Server server;

  private static final class Server {
    final UUID id;
    final String prefix;

    Server(UUID id) {
      this.id = id;
      this.prefix = id + ":";
    }
  }

  GtidDecoder(GtidEventDataDeserializer stock, EventBody body, Supervisor supervisor) {
    super(stock, body, supervisor);
  }

  @Override
  GtidEventData decode() throws LeaveToStock, IOException {
    if (body.length() < LENGTH) {
      throw new LeaveToStock();
    }
    UUID id = new UUID(body.bigEndian(1, 8), body.bigEndian(9, 8));
    if (server == null || !server.id.equals(id)) {
      server = new Server(id);
    }
    GtidEventData ours = new GtidEventData();
    ours.setFlags(body.bytes[0]);
    ours.setGtid(server.prefix.concat(number(body.littleEndian(17, 8))));
    GtidEventData result =
        events == 0 || supervisor.verifier.isDue(events, 1) ? verify(ours) : ours;
    events++;
    return result;
  }

  /** Stock formats the number in the default locale, which may have digits of its own. */
  private String number(long transaction) {
    Locale current = Locale.getDefault(Locale.Category.FORMAT);
    if (!current.equals(locale)) {
      locale = current;
      plainDigits = DecimalFormatSymbols.getInstance(current).getZeroDigit() == '0';
    }
    return plainDigits ? Long.toString(transaction) : String.format(current, "%d", transaction);
  }

  private GtidEventData verify(GtidEventData ours) throws IOException {
    supervisor.verifier.countComparison();
    GtidEventData theirs = stocksResult();
    if (!ours.getGtid().equals(theirs.getGtid()) || ours.getFlags() != theirs.getFlags()) {
      supervisor.verifier.mismatch("a GTID event");
    }
    return theirs;
  }
}
