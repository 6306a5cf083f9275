package io.schemacache.trial;

/** Something that a user should know of a table or a setting before a job reads it. */
final class Hazard {
  /** What a warning lists. */
  enum Scope {
    COLUMNS,
    TABLES,
    NOTHING
  }

  final String id;
  final Scope scope;

  /** An SQL condition on a row of its database's list of columns. */
  final String condition;

  final String text;

  Hazard(String id, Scope scope, boolean applies, String condition, String text) {
    this.id = id;
    this.scope = scope;
    this.condition = applies ? condition : "FALSE";
    this.text = text;
  }
}
