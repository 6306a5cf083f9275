package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.internal.Fields;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableMapDecoderTest {
  /** A table of one INT column: bare, with its signedness, and with its name. */
  @ParameterizedTest
  @CsvSource({"'', 8525", "010100, 8224", "04020163, 5698"})
  void eightMebibytesOfTableMapsAreKept(String metadata, long kept) throws Exception {
    TableMapDecoder decoder =
        new TableMapDecoder(new TableMapEventDataDeserializer(), new EventBody(), new Oversight());
    byte[] body = HexFormat.of().parseHex("00".repeat(8) + "016400017400" + "01030001" + metadata);
    for (int id = 0; id < 10_000; id++) {
      ByteArrayInputStream in =
          new ByteArrayInputStream(ByteBuffer.wrap(body).putInt(0, id).array());
      in.enterBlock(body.length);
      decoder.deserialize(in);
    }

    assertThat(Fields.read(decoder, "known", Cache.class).estimatedSize()).isEqualTo(kept);
  }
}
