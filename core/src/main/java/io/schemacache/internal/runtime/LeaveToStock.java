package io.schemacache.internal.runtime;

/**
 * Thrown by a plan that leaves an event or a row to stock's code. It never reaches the connector.
 */
public final class LeaveToStock extends Exception {
  private static final long serialVersionUID = 1L;

  public LeaveToStock() {
    super(null, null, false, false);
  }
}
