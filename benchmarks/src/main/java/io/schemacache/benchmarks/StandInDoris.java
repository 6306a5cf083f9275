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
      byte[] body = exchange.getRequestBody().readAllBytes();
      String answer = "{\"code\": 0, \"data\": {\"data\": [[\"exists\"]]}}";
      if (exchange.getRequestURI().getPath().endsWith("_stream_load")) {
        int lines = body.length == 0 ? 0 : 1;
        for (byte each : body) {
          lines += each == '\n' ? 1 : 0;
        }
        rows.addAndGet(lines);
        answer = "{\"Status\": \"Success\", \"LoadBytes\": " + body.length + "}";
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
