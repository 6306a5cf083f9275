package io.schemacache.internal.source;

import io.schemacache.internal.declared.Reshapings;
import io.schemacache.internal.declared.TableNotes;
import java.util.Arrays;
import java.util.List;

/** What the fixes and the log's plans may know of the code that gets their records. */
public final class RecordUse {
  /** Who makes the job's output of the records. */
  public enum Destination {
    /**
     * The pipeline connector's own deserializer. Its tables are declared, and it needs every image
     * whole.
     */
    PIPELINE,
    /** Any other deserializer of Flink CDC's events. */
    OTHER_EVENTS,
    SQL,
    JSON,
    USER;

    /** Whether code of the user's may see the records. */
    public boolean isUsersCode() {
      return this == OTHER_EVENTS || this == USER;
    }
  }

  public final Destination destination;

  /** The columns that the user has named, as in a SQL table. Empty if it takes them all. */
  public final List<String> namedColumns;

  /** Whether it takes an old image for the whole row, and not only for its key. */
  public final boolean needsOldImages;

  /** Where the log's thread says what it knows of a table's new shape, if tables are declared. */
  public final Reshapings reshapings = new Reshapings();

  /** What both threads know of each table, if tables are declared. */
  public final TableNotes tableNotes = new TableNotes();

  RecordUse(Destination destination, List<String> namedColumns, boolean needsOldImages) {
    this.destination = destination;
    this.namedColumns = namedColumns;
    this.needsOldImages = needsOldImages;
  }

  public boolean goesTo(Destination... any) {
    return Arrays.asList(any).contains(destination);
  }

  public boolean takes(String column) {
    return namedColumns.isEmpty() || namedColumns.contains(column);
  }
}
