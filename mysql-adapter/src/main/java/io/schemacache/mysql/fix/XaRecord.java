package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.Marked;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that was made while an XA transaction was open. */
final class XaRecord extends Marked {
  final XaNotes notes;
  private final @Nullable XaTransaction undone;

  XaRecord(SourceRecord record, XaNotes notes, @Nullable XaTransaction undone) {
    super(record);
    this.notes = notes;
    this.undone = undone;
  }

  /** Returns the transaction whose change a record reverses, if it does. */
  static @Nullable XaTransaction undone(SourceRecord record) {
    return record instanceof XaRecord ? ((XaRecord) record).undone : null;
  }
}
