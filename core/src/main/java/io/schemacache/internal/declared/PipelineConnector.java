package io.schemacache.internal.declared;

import io.schemacache.internal.runtime.CacheOptions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Column;
import org.jspecify.annotations.Nullable;

/** What an adapter knows of how its pipeline connector declares tables, and of its splits. */
public interface PipelineConnector extends ColumnCorrector {
  DeclarationRules rules(CacheOptions options);

  /** Returns the starting offset of a split of the log, or null for any other split. */
  @Nullable Map<String, String> offsetOf(SourceSplit split);

  /** Whether a split of the log comes after a snapshot. */
  boolean hasChunks(SourceSplit split);

  /** Returns a split of the log with another starting offset. */
  SourceSplit withOffset(SourceSplit split, Map<String, String> offset);

  /** Returns the tables of a split, if stock would declare others in their place. */
  default Map<TableId, List<Column>> tablesOf(SourceSplit split) {
    return Collections.emptyMap();
  }
}
