package io.schemacache.testkit;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.cdc.common.udf.UserDefinedFunction;
import org.apache.flink.util.function.ThrowingRunnable;

/** A transform's function that returns its argument, and fails the job once when it is asked to. */
public final class Trap implements UserDefinedFunction {
  /** The value of the pipeline's option {@code user-defined-function}. */
  public static final String DECLARATION =
      "[{name: trap, classpath: " + Trap.class.getName() + "}]";

  private static final Map<Integer, Callable<Boolean>> ARMED = new ConcurrentHashMap<>();

  /** Has the next call with this value wait for a condition, and then throw. */
  public static void at(int value, Callable<Boolean> condition) {
    ARMED.put(value, condition);
  }

  public static boolean hasSprung(int value) {
    return !ARMED.containsKey(value);
  }

  public Integer eval(Integer value) {
    Callable<Boolean> condition = ARMED.remove(value);
    if (condition != null) {
      ThrowingRunnable.unchecked(() -> Await.until("the moment to fail", condition)).run();
      throw new IllegalStateException("A failure that the test asked for");
    }
    return value;
  }
}
