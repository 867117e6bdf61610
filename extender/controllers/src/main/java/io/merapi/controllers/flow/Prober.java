package io.merapi.controllers.flow;

import io.merapi.api.flow.Probe;
import io.merapi.kube.WorkQueue;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls that each flow wants, again and again, and keeps the answers. It has threads of
 * its own, so that a pod that never answers holds up no flow.
 */
final class Prober implements AutoCloseable {
  static final Duration PERIOD = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  static final String SILENT = "gives no answer within %d seconds".formatted(TIMEOUT.toSeconds());
  static final String REFUSED = "refuses or breaks the connection";
  private static final int FLOWS_AT_ONCE = 16;
  private static final int CALLS_AT_ONCE = 16;

  private final Consumer<String> onNewAnswers;
  private final Map<String, Set<Call>> wanted = new ConcurrentHashMap<>();
  private final Map<String, Map<Call, Optional<String>>> answers = new ConcurrentHashMap<>();
  private final Map<String, Round> rounds = new ConcurrentHashMap<>();
  private final WorkQueue<String> work = new WorkQueue<>("probes", this::callSome);
  private @Nullable HttpClient http;

  /** One pass over a flow's calls. */
  private record Round(Iterator<Call> left, Map<Call, Optional<String>> answers) {}

  /** {@code onNewAnswers} hears the key of a flow. */
  Prober(Consumer<String> onNewAnswers) {
    this.onNewAnswers = onNewAnswers;
  }

  void start() {
    work.start(FLOWS_AT_ONCE);
  }

  /**
   * In place of the flow's earlier calls. Only the first are made at once, so the pace is bounded.
   */
  void want(String flow, Set<Call> calls) {
    if (calls.isEmpty()) {
      wanted.remove(flow);
    } else if (wanted.put(flow, calls) == null) {
      work.add(flow);
    }
  }

  /** Why the call has not succeeded, or empty if it has. */
  Optional<String> failureOf(String flow, Call call) {
    return answers
        .getOrDefault(flow, Map.of())
        .getOrDefault(call, Optional.of("has not answered yet"));
  }

  @Override
  public synchronized void close() {
    work.close();
    if (http != null) {
      http.shutdownNow();
    }
  }

  /** Flows take turns, so that one with a thousand silent pods keeps no other's calls waiting. */
  private void callSome(String flow) {
    Set<Call> calls = wanted.get(flow);
    if (calls == null) {
      rounds.remove(flow);
      answers.remove(flow);
      return;
    }
    Round round = rounds.computeIfAbsent(flow, _ -> new Round(calls.iterator(), new HashMap<>()));
    List<Call> turn = new ArrayList<>();
    while (turn.size() < CALLS_AT_ONCE && round.left().hasNext()) {
      turn.add(round.left().next());
    }
    turn.stream()
        .gather(Gatherers.mapConcurrent(CALLS_AT_ONCE, call -> Map.entry(call, make(call))))
        .forEach(answer -> round.answers().put(answer.getKey(), answer.getValue()));
    if (round.left().hasNext()) {
      work.add(flow);
      return;
    }
    rounds.remove(flow);
    if (!round.answers().equals(answers.put(flow, round.answers()))) {
      onNewAnswers.accept(flow);
    }
    work.addAfter(flow, PERIOD);
  }

  /** The words are our own: nothing that a pod sends reaches an event but its status code. */
  private Optional<String> make(Call call) {
    try {
      if (call.request() == null) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
          socket.connect(call.address(), (int) TIMEOUT.toMillis());
          return Optional.empty();
        }
      }
      HttpResponse<InputStream> response =
          http().send(requestOf(call, call.request()), HttpResponse.BodyHandlers.ofInputStream());
      // Unread, as it may have no end.
      response.body().close();
      return response.statusCode() / 100 == 2
          ? Optional.empty()
          : Optional.of("answers with status " + response.statusCode());
    } catch (SocketTimeoutException | HttpTimeoutException _) {
      return Optional.of(SILENT);
    } catch (IOException | IllegalArgumentException _) {
      return Optional.of(REFUSED);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.of("has not answered yet");
    }
  }

  private static HttpRequest requestOf(Call call, Probe.HttpGet probe) {
    String address = call.address().getAddress().getHostAddress();
    String host = address.contains(":") ? "[" + address + "]" : address;
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://" + host + ":" + call.address().getPort() + ProbeRules.pathOf(probe)))
            .timeout(TIMEOUT);
    ProbeRules.headerOf(probe).ifPresent(header -> request.header(header.name(), header.value()));
    return request.build();
  }

  /** Made on first use, as most clusters never probe. */
  private synchronized HttpClient http() {
    if (http == null) {
      http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NEVER)
              .proxy(HttpClient.Builder.NO_PROXY)
              .build();
    }
    return http;
  }
}
