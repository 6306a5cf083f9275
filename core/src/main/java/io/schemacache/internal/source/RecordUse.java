package io.schemacache.internal.source;

import io.schemacache.internal.declared.Reshapings;
import java.util.List;

/** What the fixes and the log's plans may know of the code that gets their records. */
public final class RecordUse {
  /** Whether no user's code will see the records. */
  public final boolean staysPrivate;

  /** Whether it may take a table's name from a record's topic, which then goes to no Kafka. */
  public final boolean namesTablesByTopic;

  /** Whether it writes every image whole, by the types that the source has declared. */
  public final boolean declaresTables;

  /** Whether it would take Debezium's placeholder for a missing value as the value itself. */
  public final boolean needsWholeValues;

  /** Whether it takes an old image for the whole row, and not only for its key. */
  public final boolean needsOldImages;

  /** The columns that the user has named, as in a SQL table. Empty if it takes them all. */
  public final List<String> namedColumns;

  /** Where the log's thread says what it knows of a table's new shape, if tables are declared. */
  public final Reshapings reshapings = new Reshapings();

  /** Who makes the job's output of the records. */
  enum Maker {
    PIPELINE,
    OTHER_EVENTS,
    SQL,
    JSON,
    USER
  }

  RecordUse(Maker maker, List<String> namedColumns, boolean givesOldImages) {
    this.namedColumns = namedColumns;
    this.needsOldImages = maker == Maker.PIPELINE || givesOldImages;
    this.staysPrivate = maker != Maker.OTHER_EVENTS && maker != Maker.USER;
    this.namesTablesByTopic = maker == Maker.PIPELINE || maker == Maker.OTHER_EVENTS;
    this.declaresTables = maker == Maker.PIPELINE;
    this.needsWholeValues = maker == Maker.PIPELINE || maker == Maker.SQL;
  }

  public boolean takes(String column) {
    return namedColumns.isEmpty() || namedColumns.contains(column);
  }
}
