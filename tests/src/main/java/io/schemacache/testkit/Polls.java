package io.schemacache.testkit;

import java.util.concurrent.TimeUnit;

/** How often a quiet job polls Debezium's queue. A slow machine can only lengthen the result. */
public final class Polls {
  /** Stock's 500 ms, less one batch in five that was already on its way. */
  public static final long STOCK_AT_LEAST = 350;

  private Polls() {}

  public static long meanMillis(Cluster.Job job, int polls) throws Exception {
    long first = job.polls();
    job.await("a poll", () -> job.polls() > first);
    long start = System.nanoTime();
    long before = job.polls();
    job.await("more polls", () -> job.polls() >= before + polls);
    long done = job.polls() - before;
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) / done;
  }
}
