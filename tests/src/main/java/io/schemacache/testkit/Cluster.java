package io.schemacache.testkit;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.RunnableWithException;

/** A Flink MiniCluster on loopback, which takes jobs over REST as a session cluster does. */
public final class Cluster implements AutoCloseable {

  private final MiniCluster cluster;
  private final Map<String, String> settings = new HashMap<>();

  public Cluster(Map<String, String> overrides) throws Exception {
    for (String key :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host")) {
      settings.put(key, "127.0.0.1");
    }
    settings.put("rest.bind-port", "0");
    settings.put("metrics.reporter.test.factory.class", JobMetrics.class.getName());
    settings.put("execution.checkpointing.interval", "200 ms");
    settings.put("restart-strategy.type", "none");
    // The CLI ships the jar of the kit's sinks, whose recordings must be the ones in this JVM.
    settings.put("classloader.parent-first-patterns.additional", Cluster.class.getPackageName());
    settings.putAll(overrides);
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(8)
                .build());
    cluster.start();
    settings.put("rest.port", Integer.toString(cluster.getRestAddress().get().getPort()));
    settings.put("execution.target", "remote");
  }

  /** Returns the settings under which a job's last checkpoint outlives it. */
  public static Map<String, String> retainedCheckpoints(Path folder) {
    return Map.of(
        "state.checkpoints.dir",
        folder.toUri().toString(),
        "execution.checkpointing.externalized-checkpoint-retention",
        "RETAIN_ON_CANCELLATION");
  }

  /** Returns the Flink configuration with which a client reaches this cluster. */
  public Map<String, String> clientSettings() {
    return new HashMap<>(settings);
  }

  /** Runs something that submits one job, by any means, and returns that job. */
  public Job submit(RunnableWithException submission) throws Exception {
    Set<JobID> known = jobIds();
    submission.run();

    return new Job(jobIds().stream().filter(id -> !known.contains(id)).findFirst().orElseThrow());
  }

  private Set<JobID> jobIds() throws Exception {
    return cluster.listJobs().get().stream().map(job -> job.getJobId()).collect(Collectors.toSet());
  }

  private long runningJobs() throws Exception {
    return cluster.listJobs().get().stream()
        .filter(job -> !job.getJobState().isGloballyTerminalState())
        .count();
  }

  /** Counts the threads that run an enumerator, or are closing one. */
  private static long enumerators() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(
            thread ->
                thread.getKey().getName().matches("SourceCoordinator-(?!.*-worker-thread-).*")
                    || Stream.of(thread.getValue())
                        .anyMatch(frame -> frame.toString().contains(".SourceCoordinator.close(")))
        .count();
  }

  @Override
  public void close() {
    cluster.closeAsync().join();
  }

  /** A submitted job. Closing cancels it. */
  public final class Job implements AutoCloseable {
    private final JobID id;

    private Job(JobID id) {
      this.id = id;
    }

    /** Returns a {@code schemaCache} metric, per subtask. */
    public List<Long> metric(String name) {
      return JobMetrics.values(id.toString(), ".*\\.schemaCache\\." + Pattern.quote(name));
    }

    /** Returns a {@code schemaCache} gauge's texts of all subtasks. */
    public String text(String name) {
      return JobMetrics.text(id.toString(), ".*\\.schemaCache\\." + Pattern.quote(name));
    }

    /** Returns how many batches, empty ones too, the source has got from Debezium's queue. */
    public long polls() {
      return JobMetrics.values(id.toString(), ".*\\.Source: .*\\.numRecordsIn").stream()
          .mapToLong(Long::longValue)
          .max()
          .orElse(0);
    }

    /**
     * Waits for an operator, by a pattern for its name, and returns its count of what it has taken.
     */
    public LongSupplier recordsInto(String operator) throws Exception {
      String counter = ".*\\." + operator + "\\.0\\.numRecordsIn";
      await("the sink", () -> !JobMetrics.find(id.toString(), counter).isEmpty());
      return JobMetrics.find(id.toString(), counter).get(0);
    }

    public long total(String name) {
      return metric(name).stream().mapToLong(Long::longValue).sum();
    }

    /** Waits for a condition, and throws the job's failure if it ends first. */
    public void await(String what, Callable<Boolean> condition) throws Exception {
      Await.until(
          what,
          () -> {
            if (status().isGloballyTerminalState()) {
              throw new AssertionError(
                  "The job ended while waiting for "
                      + what
                      + ": "
                      + cluster
                          .requestJobResult(id)
                          .get()
                          .getSerializedThrowable()
                          .map(ExceptionUtils::stringifyException)
                          .orElse("no failure"));
            }
            return condition.call();
          });
    }

    public boolean hasEnded() {
      return status().isGloballyTerminalState();
    }

    /** Returns the root cause of the job's end, if it has failed. */
    public Optional<String> failure() throws Exception {
      if (!hasEnded() || status() == JobStatus.FINISHED) {
        return Optional.empty();
      }
      Throwable cause = cluster.requestJobResult(id).get().getSerializedThrowable().orElseThrow();
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return Optional.of(cause.toString());
    }

    /** Waits until every task has made its operators. */
    public void awaitRunning() throws Exception {
      await(
          "every task",
          () -> {
            for (AccessExecutionVertex task :
                cluster.getExecutionGraph(id).get().getAllExecutionVertices()) {
              if (task.getExecutionState() != ExecutionState.RUNNING) {
                return false;
              }
            }
            return status() == JobStatus.RUNNING;
          });
    }

    /**
     * Has a thread take a checkpoint every half second until the job ends, from half a second after
     * a condition first holds.
     */
    public void checkpointRegularlyOnce(Callable<Boolean> condition) {
      Thread ticker =
          new Thread(
              new FutureTask<Void>(
                  () -> {
                    awaitRunning();
                    await("the first checkpoint's turn", condition);
                    for (Thread.sleep(500);
                        !status().isGloballyTerminalState();
                        Thread.sleep(500)) {
                      cluster.triggerCheckpoint(id).exceptionally(declined -> "").get();
                    }
                    return null;
                  }));
      ticker.setDaemon(true);
      ticker.start();
    }

    /** Takes a checkpoint, and returns its path. */
    public String checkpoint() throws Exception {
      return cluster.triggerCheckpoint(id).get();
    }

    public long completedCheckpoints() throws Exception {
      return cluster
          .getExecutionGraph(id)
          .get()
          .getCheckpointStatsSnapshot()
          .getCounts()
          .getNumberOfCompletedCheckpoints();
    }

    /** Whether a checkpoint is pending, and the coordinators have had a moment for their parts. */
    public boolean hasTriggeredACheckpoint() throws Exception {
      return cluster
          .getExecutionGraph(id)
          .get()
          .getCheckpointStatsSnapshot()
          .getHistory()
          .getCheckpoints()
          .stream()
          .anyMatch(
              pending ->
                  pending.getStatus().isInProgress()
                      && System.currentTimeMillis() - pending.getTriggerTimestamp() > 500);
    }

    /** Waits for the job to fail for good, and returns the root cause. */
    public String awaitFailure() throws Exception {
      Await.until("the job to fail", () -> failure().isPresent());
      return failure().orElseThrow();
    }

    public String stopWithSavepoint(Path folder) throws Exception {
      String savepoint =
          cluster
              .stopWithSavepoint(
                  id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
              .get();
      awaitEnd();
      return savepoint;
    }

    private JobStatus status() {
      return cluster.getJobStatus(id).join();
    }

    @Override
    public void close() {
      if (!status().isGloballyTerminalState()) {
        cluster.cancelJob(id).join();
      }
      awaitEnd();
    }

    /**
     * Flink closes a job's enumerator only after it has given the result. Stock's then closes every
     * connection pool in the JVM, which would fail a job that is just starting.
     */
    private void awaitEnd() {
      cluster.requestJobResult(id).join();
      Await.until("the job's enumerator to close", () -> enumerators() <= runningJobs());
    }
  }
}
