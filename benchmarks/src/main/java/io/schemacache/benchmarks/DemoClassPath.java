package io.schemacache.benchmarks;

import io.schemacache.testkit.Distribution;
import io.schemacache.testkit.Programs;
import io.schemacache.testkit.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Prints the class path on which {@link Demo} has the official deserializer. */
public final class DemoClassPath {
  private DemoClassPath() {}

  public static void main(String[] args) throws Exception {
    List<Path> jars = new ArrayList<>(Distribution.fromMaven().classPathWith("mysql"));
    jars.add(Project.jar("benchmarks", "-shaded"));
    System.out.println(Programs.join(jars));
  }
}
