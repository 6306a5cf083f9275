package io.schemacache.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;

/** Neither Doris nor StarRocks: it accepts every statement and stream load, on loopback. */
public final class DorisServer implements AutoCloseable {
  /** Takes the body of a stream load, and returns its size. */
  public interface Loads {
    long read(String table, InputStream body) throws IOException;
  }

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement, and a checkpoint has a load for
    // each table.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer http =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  public DorisServer(Loads loads) throws IOException {
    http.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String[] path = exchange.getRequestURI().getPath().split("/", -1);
            String answer = "{\"code\": 0, \"data\": {\"data\": [[\"exists\"]]}}";
            if (path[path.length - 1].equals("_stream_load")) {
              answer =
                  "{\"Status\": \"Success\", \"LoadBytes\": "
                      + loads.read(path[path.length - 2], exchange.getRequestBody())
                      + "}";
            }
            if (Arrays.asList(path).contains("transaction")) {
              if (path[path.length - 1].equals("load")) {
                loads.read(
                    exchange.getRequestHeaders().getFirst("table"), exchange.getRequestBody());
              }
              answer = "{\"Status\": \"OK\"}";
            }
            exchange.sendResponseHeaders(200, answer.length());
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
          }
        });
    http.start();
  }

  /** Returns the lines under {@code sink} in a pipeline's file. */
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
  public void close() {
    http.stop(0);
  }
}
