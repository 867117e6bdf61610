package io.merapi.server.consultation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An extender on loopback that keeps the calls it gets. It answers {@code {}} until told more. */
final class StubService implements AutoCloseable {
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Map<String, Behaviour> behaviours = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  record Call(String verb, JsonNode body) {}

  interface Behaviour {
    void answer(JsonNode request, HttpExchange exchange) throws IOException, InterruptedException;
  }

  StubService() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** Single quotes stand for double ones. */
  static void send(HttpExchange exchange, int status, String json) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
  }

  static void hang() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  void on(String verb, Behaviour behaviour) {
    behaviours.put(verb, behaviour);
  }

  void reply(String verb, Function<JsonNode, String> json) {
    on(verb, (request, exchange) -> send(exchange, 200, json.apply(request)));
  }

  List<String> verbs() {
    return calls.stream().map(Call::verb).toList();
  }

  List<JsonNode> callsOf(String verb) {
    return calls.stream().filter(call -> call.verb().equals(verb)).map(Call::body).toList();
  }

  /** The port stays ours, so that no other process gets the calls, but each is hung up on. */
  void die() {
    server.removeContext("/");
    server.createContext("/", HttpExchange::close);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String verb = exchange.getRequestURI().getPath().substring(1);
      JsonNode request = JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
      calls.add(new Call(verb, request));
      behaviours.getOrDefault(verb, (_, it) -> send(it, 200, "{}")).answer(request, exchange);
    } catch (InterruptedException _) {
      // The test is over.
    }
  }
}
