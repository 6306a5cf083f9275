package io.schemacache.postgres.fix.table;

import io.debezium.connector.postgresql.PostgresTopicSelector;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.MessageDecoderContext;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.pgoutput.ColumnMetaData;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputMessageDecoder;
import io.debezium.connector.postgresql.connection.pgoutput.PgOutputRelationMetaData;
import io.debezium.pipeline.EventDispatcher;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.schema.TopicSelector;
import io.debezium.schema.TopicSelector.DataCollectionTopicNamer;
import io.schemacache.internal.reflect.Fields;
import io.schemacache.internal.reflect.Slot;
import io.schemacache.postgres.fix.reader.Relation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.cdc.connectors.postgres.source.fetch.PostgresSourceFetchTaskContext;

/**
 * Captures a table under its own name, whatever letters that or a column's name has.
 *
 * <p>Debezium takes each byte of a name in the stream for a character, so it does not know the
 * table, and drops its changes. It mended that in 2026, and 3.5 and 3.6 have the older code. Their
 * deserializer also takes a table's id from the topic, in which Debezium has replaced every
 * character that Kafka forbids.
 */
public final class NamesBeyondAscii {
  private final Slot<Object> topics = new Slot<>(EventDispatcher.class, "topicSelector");
  private final Slot<DataCollectionTopicNamer<TableId>> namer =
      new Slot<>(TopicSelector.class, "dataCollectionTopicNamer");
  private final Method toTable =
      Fields.method(
          PgOutputMessageDecoder.class,
          "resolveRelationFromMetadata",
          PgOutputRelationMetaData.class);
  private final Constructor<ColumnMetaData> newColumn =
      Fields.constructor(
          ColumnMetaData.class,
          String.class,
          PostgresType.class,
          boolean.class,
          boolean.class,
          boolean.class,
          String.class,
          int.class);
  private final Constructor<PgOutputRelationMetaData> newRelation =
      Fields.constructor(
          PgOutputRelationMetaData.class,
          int.class,
          String.class,
          String.class,
          List.class,
          List.class);

  public NamesBeyondAscii() throws ReflectiveOperationException {}

  /** Has a context's records carry their tables' real names in their topics. */
  public void keepInTopics(PostgresSourceFetchTaskContext context) {
    TopicSelector<TableId> selector = PostgresTopicSelector.create(context.getDbzConnectorConfig());
    Map<TableId, String> known = new ConcurrentHashMap<>();
    namer.set(
        selector,
        (id, prefix, dot) ->
            known.computeIfAbsent(id, key -> prefix + dot + id.schema() + dot + id.table()));
    topics.set(context.getEventDispatcher(), selector);
  }

  /** Returns the table that Debezium would make of a relation if it could read the names. */
  public Table tableOf(
      Relation relation,
      PgOutputMessageDecoder decoder,
      MessageDecoderContext context,
      PostgresConnection connection,
      TypeRegistry types)
      throws SQLException {
    TableId id = relation.table;
    DatabaseMetaData catalog = connection.connection().getMetaData();
    Map<String, Column> defined = new HashMap<>();
    try (ResultSet rows = catalog.getColumns(null, id.schema(), id.table(), null)) {
      while (rows.next()) {
        connection
            .readColumnForDecoder(rows, id, context.getConfig().getColumnFilter())
            .ifPresent(column -> defined.put(column.name(), column));
      }
    }
    List<String> key = new ArrayList<>(connection.readPrimaryKeyNames(catalog, id));
    if (key.isEmpty()) {
      key.addAll(connection.readTableUniqueIndices(catalog, id));
    }
    key.removeIf(name -> relation.attributes.stream().noneMatch(each -> each.name.equals(name)));
    try {
      List<ColumnMetaData> columns = new ArrayList<>();
      for (Relation.Attribute attribute : relation.attributes) {
        Column column = defined.get(attribute.name); // It may have been dropped since.
        columns.add(
            newColumn.newInstance(
                attribute.name,
                types.get(attribute.type),
                key.contains(attribute.name),
                column == null || column.isOptional(),
                column != null && column.hasDefaultValue(),
                column == null ? null : column.defaultValueExpression().orElse(null),
                attribute.modifier));
      }
      return (Table)
          toTable.invoke(
              decoder, newRelation.newInstance(relation.id, id.schema(), id.table(), columns, key));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Debezium could not describe table " + id, e);
    }
  }
}
