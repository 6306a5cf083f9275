package io.schemacache.internal.log;

import io.schemacache.internal.runtime.Stop;

/**
 * Carries a converter's {@link Stop} past Debezium's dispatcher. With {@code
 * event.processing.failure.handling.mode}, that swallows every exception, and the row with it.
 */
final class Unconvertible extends Error {
  private static final long serialVersionUID = 1L;

  Unconvertible(Stop stop) {
    super(stop.getMessage(), stop);
  }
}
