package io.schemacache.internal.output.event.delegate;

import io.debezium.data.Envelope;
import io.schemacache.internal.reflect.Failures;
import io.schemacache.internal.reflect.Fields;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SourceRecordEventDeserializer;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The one way into a deserializer's protected and private members. Calls dispatch to its overrides.
 */
public final class DelegateAccess {
  private static final MethodHandle IS_DATA_CHANGE = ofRecord("isDataChangeRecord");
  private static final MethodHandle IS_SCHEMA_CHANGE = ofRecord("isSchemaChangeRecord");
  private static final MethodHandle SCHEMA_CHANGES = ofRecord("deserializeSchemaChangeRecord");
  private static final MethodHandle TABLE_ID = ofRecord("getTableId");
  private static final MethodHandle METADATA = ofRecord("getMetadata");
  private static final MethodHandle CONVERTER =
      method(DebeziumEventDeserializationSchema.class, "createNotNullConverter", DataType.class);

  private static final MethodHandle BEFORE = ofEnvelope("extractBeforeDataRecord");
  private static final MethodHandle AFTER = ofEnvelope("extractAfterDataRecord");

  private static final MethodHandle ROW =
      method(
          DebeziumEventDeserializationSchema.class,
          "convertToRecord",
          org.apache.flink.cdc.common.types.RowType.class,
          Object.class,
          Schema.class);

  private DelegateAccess() {}

  public static boolean isDataChange(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (boolean) IS_DATA_CHANGE.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  public static boolean isSchemaChange(
      SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (boolean) IS_SCHEMA_CHANGE.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  @SuppressWarnings("unchecked")
  public static List<SchemaChangeEvent> schemaChanges(
      SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (List<SchemaChangeEvent>) SCHEMA_CHANGES.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  public static TableId tableId(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (TableId) TABLE_ID.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  @SuppressWarnings("unchecked")
  public static Map<String, String> metadata(
      SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (Map<String, String>) METADATA.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  /** Converts the before or the after image, by stock's own code. */
  public static RecordData row(
      DebeziumEventDeserializationSchema delegate, SourceRecord record, String image) {
    Struct envelope = (Struct) record.value();
    try {
      return image.equals(Envelope.FieldName.BEFORE)
          ? (RecordData) BEFORE.invokeExact(delegate, envelope, record.valueSchema())
          : (RecordData) AFTER.invokeExact(delegate, envelope, record.valueSchema());
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  /**
   * Converts an image of a known type. It enters below stock's static map of converters, which
   * never shrinks.
   */
  public static RecordData row(
      DebeziumEventDeserializationSchema delegate,
      org.apache.flink.cdc.common.types.RowType type,
      Struct image) {
    try {
      return (RecordData) (Object) ROW.invokeExact(delegate, type, (Object) image, image.schema());
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  static DeserializationRuntimeConverter converter(
      DebeziumEventDeserializationSchema delegate, DataType type) {
    try {
      return (DeserializationRuntimeConverter) CONVERTER.invokeExact(delegate, type);
    } catch (Throwable t) {
      throw Failures.rethrow(t);
    }
  }

  public static SchemaDataTypeInference inference(DebeziumEventDeserializationSchema delegate) {
    return (SchemaDataTypeInference) field(delegate, "schemaDataTypeInference");
  }

  public static DebeziumChangelogMode changelogMode(DebeziumEventDeserializationSchema delegate) {
    return (DebeziumChangelogMode) field(delegate, "changelogMode");
  }

  private static Object field(DebeziumEventDeserializationSchema delegate, String name) {
    try {
      return Fields.topmost(delegate.getClass(), name).get(delegate);
    } catch (ReflectiveOperationException e) {
      throw unsupported(name, e);
    }
  }

  private static MethodHandle ofRecord(String name) {
    return method(SourceRecordEventDeserializer.class, name, SourceRecord.class);
  }

  private static MethodHandle ofEnvelope(String name) {
    return method(DebeziumEventDeserializationSchema.class, name, Struct.class, Schema.class);
  }

  private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      Method method = owner.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return MethodHandles.lookup().unreflect(method);
    } catch (ReflectiveOperationException e) {
      throw unsupported(name, e);
    }
  }

  private static LinkageError unsupported(String member, Exception cause) {
    return new LinkageError(
        "Schema Cache does not support this Flink CDC release: its deserializer has no '"
            + member
            + "'. Upgrade Schema Cache, or use the deserializer unwrapped.",
        cause);
  }
}
