package io.schemacache.internal.runtime;

/** What the stages of one source subtask share. A decorator without a source has one of its own. */
public final class Subtask {
  public final CacheOptions options;
  public final Counters counters = new Counters();

  public Subtask(CacheOptions options) {
    this.options = options;
  }
}
