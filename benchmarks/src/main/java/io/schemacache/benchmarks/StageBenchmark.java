package io.schemacache.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The time per row of each {@link Stage}. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class StageBenchmark {
  enum Contender {
    STOCK,
    CACHED
  }

  @Param public Stage stage;

  /** One contender, or both joined by {@code +}, which then take turns by the iteration. */
  @Param({"STOCK", "CACHED"})
  public String who;

  /** The folder into which {@link StageSuite} has put a server's binlogs. */
  @Param("")
  public String binlogs;

  private final List<Callable<List<?>>> passes = new ArrayList<>();
  private int turn;
  private Callable<List<?>> pass;

  @Setup
  public void setUp() throws Exception {
    for (String name : who.split("[+]", -1)) {
      passes.add(stage.pass(Contender.valueOf(name) == Contender.CACHED, Path.of(binlogs)));
    }
  }

  @Setup(Level.Iteration)
  public void nextTurn() {
    pass = passes.get(turn++ % passes.size());
  }

  @Benchmark
  @OperationsPerInvocation(Stage.ROWS)
  public List<?> run() throws Exception {
    return pass.call();
  }
}
