package io.schemacache.internal.source.sql;

import io.schemacache.internal.reflect.Forwarding;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.slf4j.LoggerFactory;

/** Stock's table source, which gives the planner our wrapper of its source. */
final class CachedTable implements ScanTableSource, SupportsReadingMetadata {
  private final ScanTableSource stock;
  private final UnaryOperator<Source<RowData, ?, ?>> wrapper;

  CachedTable(ScanTableSource stock, UnaryOperator<Source<RowData, ?, ?>> wrapper) {
    this.stock = stock;
    this.wrapper = wrapper;
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    ScanRuntimeProvider provider = stock.getScanRuntimeProvider(context);
    if (!(provider instanceof SourceProvider)) {
      LoggerFactory.getLogger(SqlConnector.class)
          .warn(
              "Schema Cache is off for this table, so it has no speed-up and no fix. Set"
                  + " 'scan.incremental.snapshot.enabled' = 'true' to turn it on. A job cannot keep"
                  + " its savepoint through that change.");
      return provider;
    }
    SourceProvider source = (SourceProvider) provider;
    return Forwarding.allBut(
        SourceProvider.class, source, "createSource", () -> wrapper.apply(source.createSource()));
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return stock.getChangelogMode();
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return ((SupportsReadingMetadata) stock).listReadableMetadata();
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType produced) {
    ((SupportsReadingMetadata) stock).applyReadableMetadata(keys, produced);
  }

  @Override
  public boolean supportsMetadataProjection() {
    return ((SupportsReadingMetadata) stock).supportsMetadataProjection();
  }

  @Override
  public DynamicTableSource copy() {
    return new CachedTable((ScanTableSource) stock.copy(), wrapper);
  }

  @Override
  public String asSummaryString() {
    return stock.asSummaryString();
  }
}
