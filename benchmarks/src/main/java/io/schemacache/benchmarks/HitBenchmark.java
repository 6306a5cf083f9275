package io.schemacache.benchmarks;

import io.schemacache.testkit.LibraryLoader;
import io.schemacache.testkit.Project;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

/** The time of a {@link Hit}, beside another checkout's. Each has a class loader of its own. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class HitBenchmark {
  enum Contender {
    OTHER,
    THIS
  }

  @Param public Hit hit;

  /** One contender, or both joined by {@code +}, which then take turns by the iteration. */
  @Param("THIS")
  public String who;

  @Param("")
  public String otherCheckout;

  private final List<Callable<?>> passes = new ArrayList<>();
  private int turn;
  private Callable<?> pass;

  /** Takes the effort, and the absolute path of a checkout that has been built. */
  public static void main(String[] args) throws Exception {
    if (args.length != 2 || !Files.isDirectory(Path.of(args[1], "core/target/classes"))) {
      throw new IllegalArgumentException(
          "Give an effort, and the absolute path of a checkout that has been built");
    }
    System.out.println(
        "| Hit | The other, ns | This, ns | Speed-up | Middle half |\n|---|--:|--:|--:|--:|");
    for (Hit hit : Hit.values()) {
      Turns<Contender> turns =
          new Turns<>(
              HitBenchmark.class,
              Map.of("hit", hit.name(), "otherCheckout", args[1]),
              Contender.OTHER,
              Contender.THIS,
              Turns.Effort.of(args));
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f | %.1f | %s | %s |%n",
          hit,
          1e3 * turns.micros(Contender.OTHER),
          1e3 * turns.micros(Contender.THIS),
          turns.speedUpOver(Contender.OTHER),
          turns.spread());
    }
  }

  @Setup
  public void setUp() throws Exception {
    for (String name : who.split("[+]", -1)) {
      Path checkout =
          Contender.valueOf(name) == Contender.THIS ? Project.ROOT : Path.of(otherCheckout);
      URL[] code = {
        classesOf(checkout, "core"),
        classesOf(checkout, "mysql-adapter"),
        classesOf(Project.ROOT, "benchmarks")
      };
      Class<?> copy = new LibraryLoader(code).loadClass(Hit.class.getName());
      passes.add((Callable<?>) copy.getMethod("pass").invoke(copy.getField(hit.name()).get(null)));
    }
    for (Callable<?> each : passes) {
      each.call();
    }
    // A hit allocates nothing, so the entries would stay strewn among the garbage of their making.
    System.gc();
  }

  private static URL classesOf(Path checkout, String module) throws Exception {
    return checkout.resolve(module).resolve("target/classes").toUri().toURL();
  }

  @Setup(Level.Iteration)
  public void nextTurn() {
    pass = passes.get(turn++ % passes.size());
  }

  @Benchmark
  @OperationsPerInvocation(Hit.LOOK_UPS)
  public Object run() throws Exception {
    return pass.call();
  }
}
