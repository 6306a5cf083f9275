package io.schemacache.internal.log;

import io.debezium.pipeline.EventDispatcher;
import io.debezium.relational.Column;
import io.debezium.relational.RelationalDatabaseSchema;
import io.debezium.relational.StructGenerator;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.ValueConverter;
import io.debezium.schema.DataCollectionFilters.DataCollectionFilter;
import io.debezium.schema.TopicSelector.DataCollectionTopicNamer;
import io.schemacache.internal.reflect.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;

/**
 * The one way into Debezium's private members. A table's generator is a lambda, and this takes the
 * very columns and converters that it has captured: none is made again, and none can differ.
 */
public final class DebeziumAccess {

  // One element for each column that the generator reads.
  final int[] cells;
  final Field[] fields;
  final ValueConverter[] converters;
  final List<Column> columns;

  @SuppressWarnings("unchecked")
  DebeziumAccess(StructGenerator generator) throws ReflectiveOperationException {
    this.cells = required(generator, int[].class);
    this.fields = required(generator, Field[].class);
    this.converters = required(generator, ValueConverter[].class);
    // The generator has captured the columns before any was excluded.
    List<Column> all = required(generator, List.class);
    this.columns = Arrays.stream(cells).mapToObj(all::get).collect(Collectors.toList());
  }

  static DebeziumAccess of(TableSchema table) throws ReflectiveOperationException {
    StructGenerator generator = Fields.read(table, "valueGenerator", StructGenerator.class);
    return generator instanceof CheckedGenerator
        ? ((CheckedGenerator) generator).parts
        : new DebeziumAccess(generator);
  }

  @SuppressWarnings("unchecked")
  public static ConcurrentMap<TableId, TableSchema> tablesOf(RelationalDatabaseSchema database)
      throws ReflectiveOperationException {
    return Fields.read(
        Fields.read(database, "schemasByTableId", Object.class), "values", ConcurrentMap.class);
  }

  /** Has a dispatcher filter and name each run of one table's rows once. */
  @SuppressWarnings("unchecked")
  public static void rememberLastTable(EventDispatcher<?, TableId> dispatcher)
      throws ReflectiveOperationException {
    DataCollectionFilter<TableId> filter =
        Fields.read(dispatcher, "filter", DataCollectionFilter.class);
    Object topics = Fields.read(dispatcher, "topicSelector", Object.class);
    DataCollectionTopicNamer<TableId> namer =
        Fields.read(topics, "dataCollectionTopicNamer", DataCollectionTopicNamer.class);
    // What these link to must fail here, and not in the middle of an event.
    DataCollectionFilter<TableId> trialFilter = remembering(id -> true);
    DataCollectionTopicNamer<TableId> trialNamer = remembering((id, prefix, dot) -> prefix);
    for (int i = 0; i < 2; i++) {
      trialFilter.isIncluded(new TableId("", "", "t"));
      trialNamer.topicNameFor(new TableId("", "", "t"), "", "");
    }
    Fields.topmost(dispatcher.getClass(), "filter").set(dispatcher, remembering(filter));
    Fields.topmost(topics.getClass(), "dataCollectionTopicNamer").set(topics, remembering(namer));
  }

  private static DataCollectionFilter<TableId> remembering(DataCollectionFilter<TableId> filter) {
    LastTable<Boolean> included = new LastTable<>();
    return id -> included.get(id, () -> filter.isIncluded(id));
  }

  private static DataCollectionTopicNamer<TableId> remembering(
      DataCollectionTopicNamer<TableId> namer) {
    LastTable<String> topic = new LastTable<>();
    return (id, prefix, dot) -> topic.get(id, () -> namer.topicNameFor(id, prefix, dot));
  }

  /** Whether this is one of Debezium's own, and no custom converter, mask or truncation. */
  static boolean isStateless(ValueConverter converter, StructRules rules) {
    String name = converter.getClass().getName();
    // The last only chains two of the others'.
    return converter instanceof CheckedConverter
        || Stream.of(
                rules.converterClass(),
                "io.debezium.jdbc.JdbcValueConverters",
                "io.debezium.relational.ValueConverter")
            .anyMatch(owner -> name.startsWith(owner + "$$Lambda"));
  }

  private static <T> T required(Object lambda, Class<T> type) throws ReflectiveOperationException {
    return Fields.captured(lambda, type)
        .orElseThrow(
            () -> new NoSuchFieldException("A table's generator has no " + type.getTypeName()));
  }
}
