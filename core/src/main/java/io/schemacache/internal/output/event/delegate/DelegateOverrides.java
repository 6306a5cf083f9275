package io.schemacache.internal.output.event.delegate;

import io.schemacache.internal.output.event.row.ColumnConverters;
import io.schemacache.internal.runtime.Connector;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Schema;

/** What a deserializer's overrides may affect: nothing, some columns, or whole rows. */
public final class DelegateOverrides implements ColumnConverters {
  /** Official overrides of {@code convertToString} treat these logical types alone differently. */
  private static final String GEOMETRY_PREFIX = "io.debezium.data.geometry.";

  /** Methods that the decorator forwards. */
  private static final List<String> HARMLESS =
      Collections.unmodifiableList(
          Arrays.asList(
              "isDataChangeRecord",
              "isSchemaChangeRecord",
              "deserializeSchemaChangeRecord",
              "getTableId",
              "getMetadata",
              "getProducedType",
              "getCreateTableEventCache",
              "applyChangeEvent"));

  private final DebeziumEventDeserializationSchema delegate;
  private final Set<DataTypeRoot> customTypes = EnumSet.noneOf(DataTypeRoot.class);
  private final Set<String> rowLevel = new TreeSet<>();

  public DelegateOverrides(DebeziumEventDeserializationSchema delegate) {
    this.delegate = delegate;
    for (Method method :
        Overrides.of(delegate.getClass(), DebeziumEventDeserializationSchema.class)) {
      if (HARMLESS.contains(method.getName()) || Connector.vouchesFor(method)) {
        continue;
      }
      Set<DataTypeRoot> types = typesConvertedBy(method.getName());
      customTypes.addAll(types);
      if (types.isEmpty()) {
        // This takes in any method that a later Flink CDC release opens to subclasses.
        rowLevel.add(method.getName());
      }
    }
  }

  /** Returns the names of the overridden methods that may affect whole rows or records. */
  public Set<String> rowLevel() {
    return rowLevel;
  }

  /** Whether a converter of the user's own is among them, which may do more than convert. */
  public boolean hasCustomConverters() {
    return !customTypes.isEmpty();
  }

  @Override
  public boolean isCustom(Schema column, DataType type) {
    return customTypes.contains(type.getTypeRoot())
        || (column.name() != null && column.name().startsWith(GEOMETRY_PREFIX));
  }

  @Override
  public DeserializationRuntimeConverter converterFor(DataType type) {
    return DelegateAccess.converter(delegate, type);
  }

  private static Set<DataTypeRoot> typesConvertedBy(String method) {
    switch (method) {
      case "convertToBoolean":
        return EnumSet.of(DataTypeRoot.BOOLEAN);
      case "convertToByte":
        return EnumSet.of(DataTypeRoot.TINYINT);
      case "convertToShort":
        return EnumSet.of(DataTypeRoot.SMALLINT);
      case "convertToInt":
        return EnumSet.of(DataTypeRoot.INTEGER);
      case "convertToLong":
        return EnumSet.of(DataTypeRoot.BIGINT);
      case "convertToFloat":
        return EnumSet.of(DataTypeRoot.FLOAT);
      case "convertToDouble":
        return EnumSet.of(DataTypeRoot.DOUBLE);
      case "convertToDecimal":
        return EnumSet.of(DataTypeRoot.DECIMAL);
      case "convertToDate":
        return EnumSet.of(DataTypeRoot.DATE);
      case "convertToTime":
        return EnumSet.of(DataTypeRoot.TIME_WITHOUT_TIME_ZONE);
      case "convertToTimestamp":
        return EnumSet.of(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
      case "convertToLocalTimeZoneTimestamp":
        return EnumSet.of(DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
      case "convertToString":
        return EnumSet.of(DataTypeRoot.CHAR, DataTypeRoot.VARCHAR);
      case "convertToBinary":
        return EnumSet.of(DataTypeRoot.BINARY, DataTypeRoot.VARBINARY);
      case "convertToArray":
        return EnumSet.of(DataTypeRoot.ARRAY);
      case "convertToMap":
        return EnumSet.of(DataTypeRoot.MAP);
      default:
        return EnumSet.noneOf(DataTypeRoot.class);
    }
  }
}
