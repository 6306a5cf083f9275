package io.schemacache.internal.log;

import io.debezium.relational.Column;
import io.debezium.relational.ValueConverterProvider;

/**
 * A connector's converters, with the faults mended that give a wrong value. A converter may throw a
 * {@link BadValue}.
 */
public interface ValueFixes extends ValueConverterProvider {
  /** Returns a column in terms that do not mislead Debezium's converters. */
  Column describe(Column column);

  /** Whether NULL is the right value for this cell, though that is not null. */
  boolean meansNull(Object cell);
}
