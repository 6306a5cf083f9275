package io.schemacache.testkit;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.cdc.common.event.Event;

/** A job into a keyed sink, which a test holds, checkpoints and restores where it wants. */
public final class SteeredJob implements AutoCloseable {
  public final Steering steering = new Steering();
  public final KeyedRows rows = KeyedRows.create();
  private final Cluster cluster;
  private final Oracle oracle;
  private final Map<String, String> settings;
  private int parallelism = 1;
  private Cluster.Job job;

  /** Takes a cluster that takes no checkpoint by itself. */
  public SteeredJob(Cluster cluster, Oracle oracle) {
    this.cluster = cluster;
    this.oracle = oracle;
    this.settings = cluster.clientSettings();
  }

  /** Has Flink restart the tasks after this many failures, and end the job at the next. */
  public void allowFailures(int failures) {
    settings.put("restart-strategy.type", "fixed-delay");
    settings.put("restart-strategy.fixed-delay.attempts", Integer.toString(failures));
    settings.put("restart-strategy.fixed-delay.delay", "10 ms");
  }

  public void setParallelism(int readers) {
    parallelism = readers;
  }

  public void start(Source<Event, ?, ?> source) throws Exception {
    restore(source, null);
  }

  /** Starts from a checkpoint, unless that is null. */
  public void restore(Source<Event, ?, ?> source, String checkpoint) throws Exception {
    job =
        DataStreams.submit(
            cluster, settings, steering.around(source), rows, parallelism, checkpoint);
  }

  public void holdAfter(int changes) {
    steering.holdWhen(reader -> rows.changes() >= changes);
  }

  public void await(String what, Callable<Boolean> condition) throws Exception {
    job.await(what, condition);
  }

  public void awaitHeld() throws Exception {
    job.await("the reader to be held", steering::isHeld);
  }

  public void awaitCaughtUp() throws Exception {
    oracle.awaitCaughtUp(job, rows);
  }

  /** Returns a new checkpoint's path, once the reader has heard that it is complete. */
  public String checkpoint() throws Exception {
    job.awaitRunning();
    int before = steering.completedCheckpoints.get();
    String path = job.checkpoint();
    job.await("the checkpoint's notice", () -> steering.completedCheckpoints.get() > before);
    return path;
  }

  /** Fails one reader's task, and holds the readers that Flink then restores. */
  public void failTask() throws Exception {
    int readers = steering.readers.get();
    holdAfter(0);
    steering.failFirstReader();
    job.await("the new readers", () -> steering.readers.get() >= readers + parallelism);
    job.awaitRunning();
  }

  /** Takes checkpoints from now on, of which a parallel job needs one to start the log. */
  public void checkpointRegularly() {
    job.checkpointRegularlyOnce(() -> true);
  }

  /** Takes a checkpoint where the reader is held, and ends the job. */
  public String crashWhenHeld() throws Exception {
    awaitHeld();
    String path = checkpoint();
    crash();
    steering.release();
    return path;
  }

  /** Stops the job, and returns its savepoint's path. */
  public String stopWithSavepoint(Path folder) throws Exception {
    job.awaitRunning();
    return job.stopWithSavepoint(folder);
  }

  /** Ends the job with no further checkpoint. */
  public void crash() {
    job.close();
  }

  /** Lets the job catch up, and returns the rows that are wrong or had a change too many. */
  public Set<String> wrongRows() throws Exception {
    Set<String> wrong = staleRows();
    wrong.addAll(rows.madeUp());
    return wrong;
  }

  /** The same for a job with no backfill, which repeats changes by stock's design. */
  public Set<String> staleRows() throws Exception {
    awaitCaughtUp();
    return oracle.wrongRows(rows);
  }

  /** Waits for the job to fail, and returns the root cause. */
  public String failure() throws Exception {
    return job.awaitFailure();
  }

  @Override
  public void close() {
    if (job != null) {
      job.close();
    }
  }
}
