package io.schemacache.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges;
import io.debezium.relational.history.TableChanges.TableChange;
import io.schemacache.postgres.CachingSource;
import io.schemacache.testkit.StandInDeserializer;
import io.schemacache.testkit.StandInPostgresFactory;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.connectors.base.source.assigner.AssignerStatus;
import org.apache.flink.cdc.connectors.base.source.assigner.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.assigner.state.SnapshotPendingSplitsState;
import org.apache.flink.cdc.connectors.base.source.meta.split.SchemalessSnapshotSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;

class SteadySerializerTest {
  private static final int TABLES = 300;
  private final List<TableId> remaining =
      new CopyOnWriteArrayList<>(
          IntStream.range(0, TABLES).mapToObj(i -> new TableId(null, "s", "t" + i)).toList());
  private final List<SchemalessSnapshotSplit> splits = new CopyOnWriteArrayList<>();
  private final Map<TableId, TableChange> schemas = new HashMap<>();

  @SuppressWarnings("unchecked")
  private final Source<Event, ?, PendingSplitsState> stock =
      (Source<Event, ?, PendingSplitsState>)
          StandInPostgresFactory.source(
              Map.of(
                  "hostname",
                  "127.0.0.1",
                  "username",
                  "unused",
                  "password",
                  "",
                  "tables",
                  "db.s.t",
                  "slot.name",
                  "unused"),
              new StandInDeserializer());

  private final SimpleVersionedSerializer<PendingSplitsState> ours =
      CachingSource.wrap(stock).getEnumeratorCheckpointSerializer();

  @Test
  void aStateAtRestHasStocksBytes() throws IOException {
    remaining.stream().limit(20).forEach(this::split);
    assertThat(ours.serialize(state()))
        .isEqualTo(stock.getEnumeratorCheckpointSerializer().serialize(state()));
  }

  @Test
  void aStateThatTheSplitterIsFillingHasEveryTableOnce() throws Exception {
    Thread splitter =
        new Thread(
            () ->
                remaining.forEach(
                    table -> {
                      split(table);
                      LockSupport.parkNanos(2_000_000);
                    }));
    splitter.start();
    do {
      SnapshotPendingSplitsState restored =
          ((HybridPendingSplitsState) ours.deserialize(ours.getVersion(), ours.serialize(state())))
              .getSnapshotPendingSplits();
      assertThat(restored.getRemainingSplits())
          .hasSize(TABLES - restored.getRemainingTables().size())
          .hasSameSizeAs(restored.getTableSchemas().keySet());
    } while (splitter.isAlive());
  }

  @Test
  void aChunkThatIsCountedAndNotYetAddedIsWaitedFor() throws Exception {
    TableId id = remaining.get(0);
    split(id);
    remaining.add(0, id);
    Thread checkpoint = Thread.currentThread();
    Thread splitter =
        new Thread(
            () -> {
              // The checkpoint parks between its attempts, or else once it has been taken.
              while (checkpoint.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
              }
              splits.add(
                  new SchemalessSnapshotSplit(id, id + ":1", RowType.of(), null, null, null));
            });
    PendingSplitsState state =
        state(new ChunkSplitterState(id, ChunkSplitterState.ChunkBound.middleOf(10), 2));
    splitter.start();
    byte[] bytes = ours.serialize(state);
    splitter.join(10_000);
    HybridPendingSplitsState restored =
        (HybridPendingSplitsState) ours.deserialize(ours.getVersion(), bytes);
    assertThat(restored.getSnapshotPendingSplits().getRemainingSplits())
        .extracting(SchemalessSnapshotSplit::splitId)
        .containsExactly("s.t0:0", "s.t0:1");
  }

  /** Takes the steps of stock's assigner. */
  private void split(TableId id) {
    schemas.put(
        id, new TableChanges().create(Table.editor().tableId(id).create()).iterator().next());
    splits.add(new SchemalessSnapshotSplit(id, id + ":0", RowType.of(), null, null, null));
    remaining.remove(id);
  }

  private PendingSplitsState state() {
    return state(ChunkSplitterState.NO_SPLITTING_TABLE_STATE);
  }

  private PendingSplitsState state(ChunkSplitterState splitter) {
    return new HybridPendingSplitsState(
        new SnapshotPendingSplitsState(
            List.of(),
            splits,
            Map.of(),
            schemas,
            Map.of(),
            AssignerStatus.INITIAL_ASSIGNING,
            remaining,
            true,
            true,
            Map.of(),
            splitter),
        false);
  }
}
