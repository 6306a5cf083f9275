package io.schemacache.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Not Doris: it accepts every statement and stream load, counts the loads' lines, and keeps
 * nothing.
 */
final class StandInDoris implements SinkServer {
  private final HttpServer http =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final AtomicLong rows = new AtomicLong();

  StandInDoris() throws IOException {
    http.createContext("/", this::answer);
    http.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      long bytes = 0;
      long breaks = 0;
      byte[] part = new byte[1 << 16];
      for (int length; (length = exchange.getRequestBody().read(part)) >= 0; bytes += length) {
        for (int i = 0; i < length; i++) {
          breaks += part[i] == '\n' ? 1 : 0;
        }
      }
      String answer = "{\"code\": 0, \"data\": {\"data\": [[\"exists\"]]}}";
      if (exchange.getRequestURI().getPath().endsWith("_stream_load")) {
        rows.addAndGet(bytes == 0 ? 0 : breaks + 1);
        answer = "{\"Status\": \"Success\", \"LoadBytes\": " + bytes + "}";
      }
      exchange.sendResponseHeaders(200, answer.length());
      exchange.getResponseBody().write(answer.getBytes(UTF_8));
    }
  }

  @Override
  public List<String> options() {
    String address = "127.0.0.1:" + http.getAddress().getPort();
    return List.of(
        "type: doris",
        "fenodes: " + address,
        "benodes: " + address,
        "username: root",
        "password: ''");
  }

  @Override
  public OptionalLong received() {
    return OptionalLong.of(rows.get());
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
