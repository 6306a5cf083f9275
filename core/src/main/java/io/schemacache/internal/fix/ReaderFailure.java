package io.schemacache.internal.fix;

import io.debezium.connector.base.ChangeEventQueue;
import io.schemacache.internal.reflect.Fields;
import java.lang.reflect.Method;

/**
 * Takes the end of one of Debezium's threads to the task. It is made in advance, since the thread
 * may have run out of memory. On every release, an {@link Error} on the binlog's thread leaves the
 * job idle.
 */
public final class ReaderFailure extends RuntimeException {

  private static final long serialVersionUID = 1L;
  private final transient ChangeEventQueue<?> queue;

  public ReaderFailure(ChangeEventQueue<?> queue) {
    super("The thread that reads the log has failed");
    this.queue = queue;
  }

  /** Finds the way by which the queue takes a failure. */
  public static Method findPlace() throws NoSuchMethodException {
    return Fields.method(ChangeEventQueue.class, "producerException", RuntimeException.class);
  }

  /** Has the queue's next poll fail. Only the first cause counts. */
  public synchronized void report(Throwable cause) {
    if (getCause() == null) {
      initCause(cause);
      queue.producerException(this);
    }
  }
}
