package io.schemacache.internal.output.event.inference;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.flink.cdc.common.types.DataField;
import org.apache.flink.cdc.common.types.RowType;
import org.jspecify.annotations.Nullable;

/** The one way into a row type, whose constructor compares every name with every other. */
final class RowTypeAccess {
  private static final java.lang.reflect.@Nullable Field FIELDS = fields();

  private RowTypeAccess() {}

  /** Returns a type like {@code model}, with other fields of the same names. It keeps the array. */
  static RowType withFields(RowType model, DataField[] fields) {
    if (FIELDS == null) {
      return new RowType(model.isNullable(), Arrays.asList(fields));
    }
    RowType type = new RowType(model.isNullable(), Collections.emptyList());
    try {
      FIELDS.set(type, Collections.unmodifiableList(Arrays.asList(fields)));
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot set a row type's fields", e);
    }
    return type;
  }

  /** Returns null if a release's row type holds more than its fields. */
  private static java.lang.reflect.@Nullable Field fields() {
    java.lang.reflect.Field[] state =
        Arrays.stream(RowType.class.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .toArray(java.lang.reflect.Field[]::new);
    if (state.length != 1 || state[0].getType() != List.class) {
      return null;
    }
    state[0].setAccessible(true);
    return state[0];
  }
}
