package io.schemacache.internal.output.rowdata;

import io.schemacache.internal.runtime.Stop;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Stops a SQL job when its table's primary key ceases to be a key in the database. For the task's
 * thread.
 */
final class SqlKey {
  private final Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The topics whose key has lain within the declared one. */
  private final Set<String> keyed = new HashSet<>();

  private @Nullable Schema last;

  SqlKey(List<String> declared) {
    this.declared.addAll(declared);
  }

  @SuppressWarnings("ReferenceEquality")
  void check(SourceRecord record) {
    Schema key = record.keySchema();
    if (key == last || key == null || key.type() != Schema.Type.STRUCT) {
      return;
    }
    last = key;
    if (key.fields().stream().allMatch(field -> declared.contains(field.name()))) {
      keyed.add(record.topic());
    } else if (keyed.contains(record.topic())) {
      throw new Stop(
          String.format(
              "The key of table %s has changed to %s, so rows would overwrite each other under the SQL table's key %s."
                  + " Give the SQL table and the sink's table the new key, and start the job anew, with a snapshot and no savepoint.",
              record.topic().substring(record.topic().indexOf('.') + 1),
              key.fields().stream().map(Field::name).collect(Collectors.toList()),
              declared));
    }
  }
}
