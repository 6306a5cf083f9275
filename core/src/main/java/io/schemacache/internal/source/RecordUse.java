package io.schemacache.internal.source;

/** What the fixes and the log's plans may know of the code that gets their records. */
public final class RecordUse {
  /** Whether no user's code will see the records. */
  public final boolean staysPrivate;

  /** Whether it may take a table's name from a record's topic, which then goes to no Kafka. */
  public final boolean namesTablesByTopic;

  RecordUse(boolean staysPrivate, boolean namesTablesByTopic) {
    this.staysPrivate = staysPrivate;
    this.namesTablesByTopic = namesTablesByTopic;
  }
}
