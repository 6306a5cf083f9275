package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.schemacache.internal.log.Supervisor;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Subtask;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableMapDecoderTest {
  private final TableMapDecoder decoder =
      new TableMapDecoder(
          new TableMapEventDataDeserializer(),
          new EventBody(),
          new Supervisor("binlog", new Subtask(CacheOptions.DEFAULTS)));

  /** A table of one INT column: bare, with its signedness, and with its name. */
  @ParameterizedTest
  @CsvSource({"'', 7483", "010100, 7250", "04020163, 5213"})
  void eightMebibytesOfTableMapsAreKeptAndNoneIsEvictedForAnother(String metadata, long kept)
      throws Exception {
    List<TableMapEventData> first = new ArrayList<>();
    for (int id = 0; id < 10_000; id++) {
      first.add(decode(id, "03", metadata));
    }
    int same = 0;
    for (int id = 0; id < 10_000; id++) {
      same += decode(id, "03", metadata) == first.get(id) ? 1 : 0;
    }
    assertThat(same).isEqualTo(kept);
  }

  @Test
  void idsThatAreNoLongerUsedMakeRoomInTheEnd() throws Exception {
    for (int id = 0; id < 10_000; id++) {
      decode(id, "03", "");
    }
    assertThat(decode(20_000, "03", "")).isNotSameAs(decode(20_000, "03", ""));
    for (int i = 0; i < 16 * 7_483; i++) {
      decode(20_000, "03", "");
    }
    assertThat(decode(20_000, "03", "")).isSameAs(decode(20_000, "03", ""));
  }

  @Test
  void anIdThatIsReusedGetsAnotherPlan() throws Exception {
    TableMapEventData ints = decode(1, "03", "");
    assertThat(decoder.planOf(ints)).isSameAs(decoder.planOf(ints));
    assertThat(decoder.planOf(decode(1, "08", "")).plan(0)).isEqualTo(CellKind.LONG);
    assertThat(decoder.planOf(ints).plan(0)).isEqualTo(CellKind.INT);
  }

  private TableMapEventData decode(int id, String type, String metadata) throws IOException {
    byte[] body =
        HexFormat.of().parseHex("00".repeat(8) + "016400017400" + "01" + type + "0001" + metadata);
    ByteArrayInputStream in =
        new ByteArrayInputStream(
            ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).putInt(0, id).array());
    in.enterBlock(body.length);
    return decoder.deserialize(in);
  }
}
