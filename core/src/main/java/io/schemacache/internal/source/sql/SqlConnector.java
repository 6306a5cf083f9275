package io.schemacache.internal.source.sql;

import io.schemacache.internal.reflect.Forwarding;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.runtime.Connector;
import io.schemacache.internal.source.JarCheck;
import io.schemacache.internal.source.ParsedOptions;
import io.schemacache.internal.source.SourceWrapper;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;

/** A SQL connector that is the stock one, with its source in a {@link SourceWrapper}. */
public final class SqlConnector {
  private final Connector connector;
  private final String recordClass;
  private final BiFunction<Source<RowData, ?, ?>, CacheOptions, SourceWrapper<RowData, ?, ?>>
      wrapper;

  /**
   * Describes a connector.
   *
   * @param recordClass see {@link JarCheck#requireMatching}
   */
  public SqlConnector(
      String database,
      String recordClass,
      BiFunction<Source<RowData, ?, ?>, CacheOptions, SourceWrapper<RowData, ?, ?>> wrapper) {
    this.connector = Connector.named(database);
    this.recordClass = recordClass;
    this.wrapper = wrapper;
  }

  /** Stock's factory checks its own options, and gets none of ours. */
  public DynamicTableSource create(DynamicTableFactory.Context context) {
    DynamicTableSourceFactory factory = stockFactory(context.getClassLoader());
    JarCheck.requireMatching(connector, recordClass);
    ParsedOptions options =
        ParsedOptions.ofTable(context.getCatalogTable().getOptions(), connector);
    DynamicTableSource stock =
        factory.createDynamicTableSource(
            Forwarding.allBut(
                DynamicTableFactory.Context.class,
                context,
                "getCatalogTable",
                () -> context.getCatalogTable().copy(options.stockAsMap())));
    List<String> key =
        context
            .getCatalogTable()
            .getResolvedSchema()
            .getPrimaryKey()
            .map(UniqueConstraint::getColumns)
            .orElse(Collections.emptyList());
    return options.ours.enabled()
        ? new CachedTable(
            (ScanTableSource) stock, source -> wrapper.apply(source, options.ours.withSql(key)))
        : stock;
  }

  private DynamicTableSourceFactory stockFactory(ClassLoader loader) {
    String identifier = connector.identifier() + "-cdc";
    for (Factory factory : ServiceLoader.load(Factory.class, loader)) {
      if (factory instanceof DynamicTableSourceFactory
          && factory.factoryIdentifier().equals(identifier)) {
        return (DynamicTableSourceFactory) factory;
      }
    }
    throw new ValidationException(
        String.format(
            "Schema Cache needs the official %s connector, which is not on its class path. Put"
                + " flink-sql-connector-%s-<version>.jar in the same folder as schema-cache-%s-<version>-shaded.jar.",
            connector.title(), identifier, connector.identifier()));
  }
}
