package io.schemacache.internal.fix;

import io.debezium.connector.base.ChangeEventQueue;

/**
 * Takes the end of one of Debezium's threads to the task. It is made in advance, since the thread
 * may have run out of memory.
 */
public final class ReaderFailure extends RuntimeException {
  /**
   * The fix's name. On every release, an {@link Error} on the binlog's thread leaves the job idle.
   */
  public static final String NAME = "dead-reader";

  private static final long serialVersionUID = 1L;
  private final transient ChangeEventQueue<?> queue;

  public ReaderFailure(ChangeEventQueue<?> queue) {
    super("The thread that reads the log has failed");
    this.queue = queue;
  }

  /** Has the queue's next poll fail. Only the first cause counts. */
  public synchronized void report(Throwable cause) {
    if (getCause() == null) {
      initCause(cause);
      queue.producerException(this);
    }
  }
}
