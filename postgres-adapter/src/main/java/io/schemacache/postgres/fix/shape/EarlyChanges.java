package io.schemacache.postgres.fix.shape;

import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.Place;
import io.schemacache.postgres.fix.reader.Relation;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Passes over changes that were committed before all of their table's chunks were read, and so are
 * in those. A job with no backfill would repeat them, as stock's does. But it cannot take an older
 * shape of the table, nor what has stopped it before the table was read again, and it needs no
 * TRUNCATE. For the reader's thread.
 */
public final class EarlyChanges implements MessageCheck {
  private final PostgresSourceFetchTaskContext context;
  private final Place place;
  private final Set<String> reread;

  /** For each table whose chunks the log has yet to reach, the first one's position. */
  private final Map<String, Long> until = new HashMap<>();

  private final Map<Integer, Relation> relations = new HashMap<>();
  private final Map<Integer, Boolean> outdated = new HashMap<>();

  /** Takes the {@link Progress#note} of each table that has been read again. */
  public EarlyChanges(
      PostgresSourceFetchTaskContext context,
      StreamSplit split,
      Place place,
      Map<String, String> rereads) {
    this.context = context;
    this.place = place;
    this.reread = rereads.keySet();
    split
        .getFinishedSnapshotSplitInfos()
        .forEach(
            chunk ->
                until.merge(
                    chunk.getTableId().toString(),
                    new Progress(chunk.getHighWatermark().getOffset()).commits,
                    Math::min));
    // A chunk that was restored has the slot's position.
    rereads.forEach(
        (table, note) ->
            until.merge(table, new Progress(Progress.offsetIn(note)).commits, Math::max));
    long start = new Progress(split.getStartingOffset().getOffset()).commits;
    until.values().removeIf(position -> position <= start);
  }

  @Override
  public void describe(Relation relation) {
    relations.remove(relation.id);
    outdated.remove(relation.id);
    if (place.commit < until.getOrDefault(relation.table.toString(), 0L)) {
      relations.put(relation.id, relation);
    }
  }

  @Override
  public boolean passesOver(int id, boolean truncates) throws SQLException {
    Relation relation = relations.isEmpty() ? null : relations.get(id);
    if (relation == null) {
      return false;
    }
    if (place.commit >= until.getOrDefault(relation.table.toString(), 0L)) {
      relations.remove(id);
      return false;
    }
    return truncates || reread.contains(relation.table.toString()) || isOutdated(relation);
  }

  private boolean isOutdated(Relation relation) throws SQLException {
    Boolean known = outdated.get(relation.id);
    if (known == null) {
      CatalogTable today =
          CatalogTable.of(
              context.getConnection().connection(), Descriptions.wantedIn(context), relation.id);
      List<Attribute> then = Descriptions.columnsOf(relation);
      known =
          today == null
              || !today.id.equals(relation.table)
              || today.living().stream()
                  .anyMatch(
                      column ->
                          column.required
                              && then.stream().noneMatch(old -> old.name.equals(column.name)))
              || then.stream()
                  .anyMatch(
                      old ->
                          today.living().stream()
                              .noneMatch(
                                  column -> column.name.equals(old.name) && column.hasTypeOf(old)));
      outdated.put(relation.id, known);
    }
    return known;
  }
}
