package io.schemacache.mysql.fix.xa;

import io.schemacache.internal.fix.Marked;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that was made while an XA transaction was open. */
public final class XaRecord extends Marked {
  public final XaNotes notes;
  private final @Nullable XaTransaction undone;

  XaRecord(SourceRecord record, XaNotes notes, @Nullable XaTransaction undone) {
    super(record);
    this.notes = notes;
    this.undone = undone;
  }

  /** Returns the transaction whose change a record reverses, if it does. */
  public static @Nullable XaTransaction undone(SourceRecord record) {
    return record instanceof XaRecord ? ((XaRecord) record).undone : null;
  }
}
