package io.schemacache.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Verification sees a difference in any image. */
class RowsEventTest {
  @Test
  void bothImagesOfAnUpdateAreCompared() {
    assertThat(update(1, 2))
        .isEqualTo(update(1, 2))
        .isNotEqualTo(update(0, 2))
        .isNotEqualTo(update(1, 0));
  }

  @Test
  void aDeletedRowIsCompared() {
    assertThat(delete(1)).isEqualTo(delete(1)).isNotEqualTo(delete(0));
  }

  private static Object[] update(int before, int after) {
    UpdateRowsEventData data = new UpdateRowsEventData();
    data.setRows(List.of(Map.entry(new Serializable[] {before}, new Serializable[] {after})));
    return RowsEvent.contentOf(data);
  }

  private static Object[] delete(int cell) {
    DeleteRowsEventData data = new DeleteRowsEventData();
    data.setRows(Collections.singletonList(new Serializable[] {cell}));
    return RowsEvent.contentOf(data);
  }
}
