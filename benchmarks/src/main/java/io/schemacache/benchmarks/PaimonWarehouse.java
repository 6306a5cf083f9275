package io.schemacache.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.util.FileUtils;

/** A real Paimon warehouse, in a temporary folder. */
final class PaimonWarehouse implements SinkServer {
  private final Path folder = Files.createTempDirectory("schema-cache-paimon");

  PaimonWarehouse() throws IOException {}

  /** Each run gets a warehouse of its own. */
  @Override
  public List<String> options() {
    return List.of(
        "type: paimon",
        "catalog.properties.metastore: filesystem",
        "catalog.properties.warehouse: " + folder.resolve(Long.toString(System.nanoTime())));
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }
}
