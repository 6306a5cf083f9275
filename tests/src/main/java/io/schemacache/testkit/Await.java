package io.schemacache.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for another process or thread, for a bounded time. */
public final class Await {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("Timed out waiting for " + what);
      }
      Thread.sleep(50);
    }
  }
}
