package io.schemacache.testkit;

import java.util.concurrent.TimeUnit;

/** How often a quiet job polls Debezium's queue. A slow machine can only lengthen the result. */
public final class Polls {
  /** Stock's 500 ms, less what a late first batch of five can take off the mean. */
  public static final long STOCK_AT_LEAST = 350;

  /** Two batches can wait in Flink's queue, one with its fetcher, and one with the task. */
  private static final int ON_THEIR_WAY = 4;

  private Polls() {}

  public static long meanMillis(Cluster.Job job, int polls) throws Exception {
    long first = job.polls();
    job.await("the batches that were polled earlier", () -> job.polls() > first + ON_THEIR_WAY);
    long start = System.nanoTime();
    long before = job.polls();
    job.await("more polls", () -> job.polls() >= before + polls);
    long done = job.polls() - before;
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) / done;
  }
}
