package io.schemacache.postgres.fix.shape;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A column by its number, which Postgres never gives to another. A relation message has only its
 * name and type.
 */
final class Attribute {
  final String name;
  final int type;
  final int modifier;

  /** 0 if that is not known. */
  int number;

  /** The transaction that last changed the column's definition, or dropped it. */
  int changedBy;

  // The rest is the catalog's alone.
  boolean dropped;

  /** Whether the job is sure to get it in every row, while it exists. */
  boolean required;

  boolean notNull;
  boolean generated;

  /** Whether it has a default or an identity today. */
  boolean filled;

  /**
   * The text of the one value that ADD COLUMN has given all old rows, until the table is rewritten.
   */
  @Nullable String oldRowsValue;

  Attribute(String name, int type, int modifier) {
    this.name = name;
    this.type = type;
    this.modifier = modifier;
  }

  boolean hasTypeOf(Attribute other) {
    return type == other.type && modifier == other.modifier;
  }

  /** Returns a copy with the place of a column of the catalog. */
  Attribute as(Attribute inCatalog) {
    Attribute copy = new Attribute(name, type, modifier);
    copy.number = inCatalog.number;
    copy.generated = generated;
    copy.changedBy = inCatalog.changedBy;
    return copy;
  }

  /** Whether its last change is no later than a transaction. Transaction ids wrap around. */
  boolean wasChangedBy(OptionalInt transaction) {
    return !transaction.isPresent() || changedBy - transaction.getAsInt() <= 0;
  }
}
