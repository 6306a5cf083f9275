package io.schemacache.testkit;

import java.lang.ref.WeakReference;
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

  /** Collects garbage until the referent is gone. */
  public static void collection(WeakReference<?> reference) throws InterruptedException {
    for (int i = 0; i < 20 && !reference.refersTo(null); i++) {
      System.gc();
      Thread.sleep(10);
    }
    if (!reference.refersTo(null)) {
      throw new AssertionError("It is still referenced");
    }
  }
}
