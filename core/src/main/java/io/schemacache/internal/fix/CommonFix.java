package io.schemacache.internal.fix;

/** The fixes that both databases have. */
public enum CommonFix implements Fix {
  CHECKPOINT_WHILE_SPLITTING,
  CHUNK_KEY_ORDER,
  SECOND_CHUNK,
  RESTORED_CHUNK,
  ROLLED_BACK_CHUNK,
  CHANGED_KEY,
  DEAD_READER,
  VALUES,
  SNAPSHOT_VALUES,
  JSON_VALUES,
  DECLARED_TYPES
}
