package io.schemacache.postgres.fix;

import io.schemacache.internal.fix.Fix;

/** The fixes that only Postgres has. */
public enum PostgresFix implements Fix {
  EARLY_SLOT_COMMIT,
  KEEP_ALIVE,
  RESTORE_POSITION,
  COMMIT_ORDER,
  RESUMED_SPLITTING,
  PATTERN_CHARACTERS,
  NAMES_BEYOND_ASCII,
  PUBLICATION,
  FILTERED_PUBLICATION,
  REPLICA_IDENTITY,
  TWIN_COLUMNS,
  SQL_COLUMNS,
  OUTPUT_SETTINGS,
  TEXT_TYPES,
  MIGRATIONS,
  PARTITIONS
}
