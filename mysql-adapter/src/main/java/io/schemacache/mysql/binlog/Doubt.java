package io.schemacache.mysql.binlog;

/**
 * Thrown by a plan that leaves an event or a row to stock's code. It never reaches the connector.
 */
final class Doubt extends Exception {
  private static final long serialVersionUID = 1L;

  Doubt() {
    super(null, null, false, false);
  }
}
