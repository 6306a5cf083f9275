package io.schemacache.internal.declared;

import org.apache.flink.cdc.common.schema.Schema;

/**
 * All that the log and the catalog say of the table that some rows belong to. For the task's
 * thread.
 */
public interface Description {
  /** Returns the table as stock would declare it. */
  Schema schema();

  /** Announces how the table has changed since it was declared, or throws {@link Stop}. */
  void follow(DeclaredTable table);
}
