package io.schemacache.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** What a pipeline's sink writes to. */
interface SinkServer extends AutoCloseable {
  /** No server: the sink counts. */
  SinkServer COUNTING = () -> List.of("type: counting");

  /** Returns the lines under {@code sink} in the YAML, of which the first has stock's type. */
  List<String> options();

  /** Returns how many rows have reached the server, if there is one. */
  default OptionalLong received() throws Exception {
    return OptionalLong.empty();
  }

  /** Returns the process whose CPU time is the server's. */
  default long pid() {
    return ProcessHandle.current().pid();
  }

  @Override
  default void close() throws IOException {}
}
