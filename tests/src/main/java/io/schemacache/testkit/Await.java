package io.schemacache.testkit;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits for another process or thread, for a bounded time. */
public final class Await {
  /** {@code -Dcases.wait} gives another number of seconds. */
  public static final Duration LIMIT = Duration.ofSeconds(Integer.getInteger("cases.wait", 120));

  private Await() {}

  /** Throws what the condition throws, or Awaitility's {@code ConditionTimeoutException}. */
  public static void until(String what, Callable<Boolean> condition) {
    until(what, LIMIT, condition);
  }

  public static void until(String what, Duration limit, Callable<Boolean> condition) {
    Awaitility.await(what)
        .atMost(limit)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .until(condition);
  }

  /** Collects garbage until the referent is gone. */
  public static void collection(WeakReference<?> reference) {
    until(
        "the referent to be collected",
        () -> {
          System.gc();
          return reference.refersTo(null);
        });
  }
}
