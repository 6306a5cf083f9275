package io.schemacache.postgres.fix.shape;

import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.debezium.util.Strings;
import io.schemacache.internal.declared.TableNotes;
import io.schemacache.internal.runtime.CacheOptions;
import io.schemacache.internal.source.RecordUse;
import io.schemacache.postgres.fix.position.Progress;
import io.schemacache.postgres.fix.reader.MessageCheck;
import io.schemacache.postgres.fix.reader.MessageFix;
import io.schemacache.postgres.fix.reader.Place;
import io.schemacache.postgres.fix.reader.Relation;
import io.schemacache.postgres.fix.reader.StreamFixes;
import io.schemacache.postgres.fix.value.StockTypes;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Tells a pipeline's declarations the shape of the rows that are coming. The log has no DDL. 3.5
 * announces nothing, and 3.6 only guesses from the columns' names, if it is asked to.
 */
public final class Descriptions {
  private final StockTypes types;
  private final RecordUse use;
  private final CacheOptions options;

  public Descriptions(StockTypes types, RecordUse use, CacheOptions options) {
    this.types = types;
    this.use = use;
    this.options = options;
  }

  /** For a chunk whose table Debezium has just read. */
  public void describeChunk(Connection database, PostgresSourceFetchTaskContext context, TableId id)
      throws SQLException {
    List<String> names = context.getDatabaseSchema().tableFor(id).retrieveColumnNames();
    for (CatalogTable catalog :
        CatalogTable.named(database, wantedIn(context), Collections.singleton(id))) {
      List<Attribute> columns = catalog.living();
      if (!columns.stream()
          .map(column -> Strings.unquoteIdentifierPart(column.name))
          .collect(Collectors.toList())
          .equals(
              names.stream().map(Strings::unquoteIdentifierPart).collect(Collectors.toList()))) {
        throw new SQLException(
            "Table " + id + " is being altered. The chunk is read again when the job restarts.");
      }
      RowsShape shape = shapeOf(context, id, catalog.oid, columns, catalog);
      shape.isChunk = true;
      use.reshapings.put(context.getDatabaseSchema().schemaFor(id).valueSchema(), shape);
    }
  }

  /**
   * Notes the tables of a stream that is about to start, and returns the check that describes their
   * rows.
   */
  public MessageCheck forStream(
      PostgresSourceFetchTaskContext context, StreamSplit split, StreamFixes fixes)
      throws SQLException {
    OptionalInt start = Progress.transactionIn(split.getStartingOffset().getOffset());
    List<TableId> unknown =
        split.getTableSchemas().keySet().stream()
            .filter(table -> use.tableNotes.get(table.toString(), TableNotes.SHAPE) == null)
            .collect(Collectors.toList());
    if (!unknown.isEmpty() && MigrationOptions.announces(options)) {
      for (CatalogTable table :
          CatalogTable.named(context.getConnection().connection(), wantedIn(context), unknown)) {
        use.tableNotes.put(
            table.id.toString(), TableNotes.SHAPE, Shape.of(table, start).toString());
      }
    }
    Relations relations = new Relations(context, start);
    fixes.add(relations);
    return relations;
  }

  private RowsShape shapeOf(
      PostgresSourceFetchTaskContext context,
      TableId id,
      int oid,
      List<Attribute> columns,
      @Nullable CatalogTable catalog) {
    Table table = context.getDatabaseSchema().tableFor(id);

    return new RowsShape(
        oid,
        columns,
        catalog,
        table,
        types.declare(table, context.getDatabaseSchema().getTypeRegistry()),
        wantedIn(context),
        options);
  }

  static ColumnNameFilter wantedIn(PostgresSourceFetchTaskContext context) {
    return context.getDbzConnectorConfig().getColumnFilter();
  }

  static List<Attribute> columnsOf(Relation relation) {
    return relation.attributes.stream()
        .map(column -> new Attribute(column.name, column.type, column.modifier))
        .collect(Collectors.toList());
  }

  /** Describes a relation at its first row that the job gets. For the reader's thread. */
  private final class Relations implements MessageCheck, MessageFix {
    private final PostgresSourceFetchTaskContext context;
    private final Map<Integer, Relation> waiting = new HashMap<>();
    private final Set<Integer> described = new HashSet<>();
    private boolean hasHorizon;
    private int horizon;

    Relations(PostgresSourceFetchTaskContext context, OptionalInt start) {
      this.context = context;
      this.hasHorizon = start.isPresent();
      this.horizon = start.orElse(0);
    }

    @Override
    public boolean drops(byte type, Place place) {
      if (type == 'B' && (!hasHorizon || (int) place.transaction - horizon > 0)) {
        horizon = (int) place.transaction;
        hasHorizon = true;
      }
      return false;
    }

    @Override
    public void closed() {
      described.clear();
    }

    @Override
    public void describe(Relation relation) {
      waiting.remove(relation.id);
      if (context.getTableFilter().isIncluded(relation.table)) {
        waiting.put(relation.id, relation);
      }
    }

    @Override
    public void see(byte type, ByteBuffer message, boolean dropped) throws SQLException {
      Relation relation =
          dropped || waiting.isEmpty()
              ? null
              : waiting.remove(MessageCheck.relationOf(type, message));
      if (relation != null) {
        RowsShape shape =
            shapeOf(
                context,
                relation.table,
                relation.id,
                columnsOf(relation),
                CatalogTable.of(
                    context.getConnection().connection(), wantedIn(context), relation.id));
        shape.horizon = OptionalInt.of(horizon);
        shape.isRepeated = !described.add(relation.id);
        use.reshapings.put(
            context.getDatabaseSchema().schemaFor(relation.table).valueSchema(), shape);
      }
    }
  }
}
