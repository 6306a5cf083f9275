package io.schemacache.testkit;

import java.util.concurrent.TimeUnit;

/** How often a quiet job polls Debezium's queue. A slow machine can only lengthen the result. */
public final class Polls {
  /** Stock's 500 ms, though up to half of the batches were already on their way. */
  public static final long STOCK_AT_LEAST = 250;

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
