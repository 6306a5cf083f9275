package io.schemacache.mysql.fix;

import io.schemacache.internal.fix.Fix;

/** The fixes that only MySQL has. */
public enum MySqlFix implements Fix {
  RESTORE_INSIDE_EVENT,
  HEARTBEAT_POSITION,
  BACKFILL_WITHOUT_GTIDS,
  XA_ROLLBACK,
  COMPRESSED_TRANSACTION,
  PARTIAL_JSON,
  PARTIAL_IMAGE,
  NEGATIVE_TIME,
  ALTERED_COLUMNS,
  SWAPPED_TABLE,
  ROWS_NOT_LOGGED,
  REPEATED_CREATE,
  NULLABLE_KEY
}
