package io.schemacache.mysql.binlog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventMetadata;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Gives stock's earlier result for a TABLE_MAP event that has come before, byte for byte. */
final class TableMapDecoder extends FrontDecoder<TableMapEventData> {
  /** This cache's part of a source subtask's 64 MiB. */
  private static final long MAXIMUM_BYTES = 8L << 20;

  /** By the whole body, since a table's id can be reused for another shape. */
  private final Cache<ByteBuffer, TableMapEventData> known =
      Caffeine.newBuilder()
          .maximumWeight(MAXIMUM_BYTES)
          .weigher(TableMapDecoder::bytes)
          .executor(Runnable::run)
          .build();

  TableMapDecoder(TableMapEventDataDeserializer stock, EventBody body, Oversight oversight) {
    super(stock, body, oversight);
  }

  @Override
  TableMapEventData decode() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(body.bytes, 0, body.length());
    TableMapEventData data = known.getIfPresent(bytes);
    if (data == null) {
      data = stocksResult();
      known.put(ByteBuffer.wrap(body.copy(0, body.length())), data);
    }
    return data;
  }

  /** With {@code binlog_row_metadata=FULL}, two bytes of the body can become a string. */
  private static int bytes(ByteBuffer body, TableMapEventData data) {
    TableMapEventMetadata metadata = data.getEventMetadata();
    boolean full = metadata != null && metadata.getColumnNames() != null;
    return 768 + (full ? 32 : 12) * body.capacity();
  }
}
