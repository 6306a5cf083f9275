package io.schemacache.mysql;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.debezium.event.DebeziumEventDeserializationSchema;
import org.apache.flink.cdc.debezium.event.SchemaDataTypeInference;
import org.apache.flink.cdc.debezium.event.SourceRecordEventDeserializer;
import org.apache.flink.cdc.debezium.table.DebeziumChangelogMode;
import org.apache.flink.cdc.debezium.table.DeserializationRuntimeConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** The one way into a deserializer's protected members. Calls dispatch to its overrides. */
final class DelegateAccess {
  private static final MethodHandle IS_DATA_CHANGE = ofRecord("isDataChangeRecord");
  private static final MethodHandle IS_SCHEMA_CHANGE = ofRecord("isSchemaChangeRecord");
  private static final MethodHandle SCHEMA_CHANGES = ofRecord("deserializeSchemaChangeRecord");
  private static final MethodHandle TABLE_ID = ofRecord("getTableId");
  private static final MethodHandle METADATA = ofRecord("getMetadata");
  private static final MethodHandle CONVERTER =
      method(DebeziumEventDeserializationSchema.class, "createNotNullConverter", DataType.class);

  private DelegateAccess() {}

  static boolean isDataChange(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (boolean) IS_DATA_CHANGE.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  static boolean isSchemaChange(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (boolean) IS_SCHEMA_CHANGE.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  @SuppressWarnings("unchecked")
  static List<SchemaChangeEvent> schemaChanges(
      SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (List<SchemaChangeEvent>) SCHEMA_CHANGES.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  static TableId tableId(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (TableId) TABLE_ID.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  @SuppressWarnings("unchecked")
  static Map<String, String> metadata(SourceRecordEventDeserializer delegate, SourceRecord record) {
    try {
      return (Map<String, String>) METADATA.invokeExact(delegate, record);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  static DeserializationRuntimeConverter converter(
      DebeziumEventDeserializationSchema delegate, DataType type) {
    try {
      return (DeserializationRuntimeConverter) CONVERTER.invokeExact(delegate, type);
    } catch (Throwable t) {
      throw rethrow(t);
    }
  }

  static SchemaDataTypeInference inference(DebeziumEventDeserializationSchema delegate) {
    return (SchemaDataTypeInference) field(delegate, "schemaDataTypeInference");
  }

  static DebeziumChangelogMode changelogMode(DebeziumEventDeserializationSchema delegate) {
    return (DebeziumChangelogMode) field(delegate, "changelogMode");
  }

  private static Object field(DebeziumEventDeserializationSchema delegate, String name) {
    try {
      java.lang.reflect.Field field =
          DebeziumEventDeserializationSchema.class.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(delegate);
    } catch (ReflectiveOperationException e) {
      throw unsupported(name, e);
    }
  }

  private static MethodHandle ofRecord(String name) {
    return method(SourceRecordEventDeserializer.class, name, SourceRecord.class);
  }

  private static MethodHandle method(Class<?> owner, String name, Class<?> parameter) {
    try {
      Method method = owner.getDeclaredMethod(name, parameter);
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

  /** Throws the delegate's exception as it is, checked or not. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> RuntimeException rethrow(Throwable t) throws T {
    throw (T) t;
  }
}
