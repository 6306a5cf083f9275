package io.schemacache.internal.source;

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

  RecordUse(boolean officialEvents, boolean anyEvents) {
    this.staysPrivate = officialEvents;
    this.namesTablesByTopic = anyEvents;
    this.declaresTables = officialEvents;
    this.needsWholeValues = officialEvents;
  }
}
