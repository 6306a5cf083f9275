package io.schemacache.benchmarks;

import io.schemacache.testkit.DorisServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** A stand-in for Doris that counts the lines of its stream loads, and keeps nothing. */
final class StandInDoris implements SinkServer {
  private final AtomicLong rows = new AtomicLong();
  private final DorisServer server = new DorisServer(this::count);

  StandInDoris() throws IOException {}

  private long count(String table, InputStream body) throws IOException {
    long bytes = 0;
    long breaks = 0;
    byte[] part = new byte[1 << 16];
    for (int length; (length = body.read(part)) >= 0; bytes += length) {
      for (int i = 0; i < length; i++) {
        breaks += part[i] == '\n' ? 1 : 0;
      }
    }
    rows.addAndGet(bytes == 0 ? 0 : breaks + 1);
    return bytes;
  }

  @Override
  public List<String> options() {
    return server.options();
  }

  @Override
  public OptionalLong received() {
    return OptionalLong.of(rows.get());
  }

  @Override
  public void close() {
    server.close();
  }
}
