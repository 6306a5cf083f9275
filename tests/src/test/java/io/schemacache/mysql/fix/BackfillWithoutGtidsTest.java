package io.schemacache.mysql.fix;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.relational.TableId;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.FinishedSnapshotSplitInfo;
import org.junit.jupiter.api.Test;

/** Where the binlog's reader starts on a server whose GTID set no longer grows. */
class BackfillWithoutGtidsTest {
  private static final List<FinishedSnapshotSplitInfo> CHUNKS =
      Stream.of(at("binlog.000002", 4), at("binlog.000001", 900), at("binlog.000001", 1000))
          .map(
              watermark ->
                  new FinishedSnapshotSplitInfo(TableId.parse("a.t"), "a.t", null, null, watermark))
          .toList();

  @Test
  void itStartsAtTheEarliestWatermark() throws Exception {
    assertThat(new BackfillWithoutGtids().earliest(at("binlog.000002", 4), CHUNKS).getOffset())
        .isEqualTo(at("binlog.000001", 900).getOffset());
  }

  @Test
  void aReaderThatHasMovedOnStaysWhereItIs() throws Exception {
    BinlogOffset restored = at("binlog.000002", 500);
    assertThat(new BackfillWithoutGtids().earliest(restored, CHUNKS)).isSameAs(restored);
  }

  private static BinlogOffset at(String file, long position) {
    return BinlogOffset.builder()
        .setBinlogFilePosition(file, position)
        .setGtidSet("3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5")
        .build();
  }
}
