package io.merapi.controllers.flow;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.merapi.api.flow.Probe;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProberTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final BlockingQueue<String> woken = new LinkedBlockingQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger status = new AtomicInteger(503);
  private final HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
  @AutoClose private final Prober prober = new Prober(woken::add);

  ProberTest() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("X-Probe"));
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          // The body is left open, as that of a stream would be.
          exchange.sendResponseHeaders(status.get(), 0);
          exchange.getResponseBody().flush();
        });
    server.start();
    prober.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static Call get(InetSocketAddress address, String path) {
    return new Call(
        "pod",
        address,
        new Probe.HttpGet("task", path, address.getPort(), new Probe.Header("X-Probe", "yes")));
  }

  private Optional<String> answerTo(Call call) throws InterruptedException {
    prober.want("flow", Set.of(call));
    assertThat(woken.take()).isEqualTo("flow");
    return prober.failureOf("flow", call);
  }

  @Test
  void asksAgainUntilTheAnswerIsGood() throws InterruptedException {
    Call call = get(server.getAddress(), "ready?deep=1");
    assertThat(prober.failureOf("flow", call)).contains("has not answered yet");
    assertThat(answerTo(call)).contains("answers with status 503");

    status.set(200);

    assertThat(answerTo(call)).isEmpty();
    assertThat(requests).containsOnly("/ready?deep=1 yes");
  }

  @Test
  void followsNoRedirectAndTakesNoHostFromThePath() throws InterruptedException {
    status.set(302);

    assertThat(answerTo(get(server.getAddress(), "@localhost/")))
        .contains("answers with status 302");
    assertThat(requests).containsOnly("/@localhost/ yes");
  }

  @Test
  void aSilentPodAcceptsAConnectionButTimesOut() throws IOException, InterruptedException {
    try (var silent = new ServerSocket(0, 8, LOOPBACK)) {
      var address = new InetSocketAddress(LOOPBACK, silent.getLocalPort());
      var connect = new Call("pod", address, null);
      prober.want("other", Set.of(connect));
      assertThat(woken.take()).isEqualTo("other");
      assertThat(prober.failureOf("other", connect)).isEmpty();
      prober.want("other", Set.of());

      assertThat(answerTo(get(address, "/"))).contains("gives no answer within 2 seconds");
    }
  }

  @Test
  void flowsWithManyCallsKeepNoOtherWaiting() throws IOException, InterruptedException {
    try (var deaf = new Socket();
        var busy = new Prober(woken::add)) {
      deaf.bind(new InetSocketAddress(LOOPBACK, 0));
      var address = new InetSocketAddress(LOOPBACK, deaf.getLocalPort());
      Set<Call> many =
          IntStream.range(0, 2000)
              .mapToObj(pod -> new Call("pod-" + pod, address, null))
              .collect(Collectors.toSet());
      IntStream.range(0, 20).forEach(flow -> busy.want("large-" + flow, many));
      Set<Call> few = many.stream().limit(20).collect(Collectors.toSet());
      busy.want("small", few);

      busy.start();

      assertThat(woken.take()).isEqualTo("small");
      assertThat(few)
          .allSatisfy(call -> assertThat(busy.failureOf("small", call)).contains(Prober.REFUSED));
    }
  }

  @Test
  void aPortThatDoesNotListenFails() throws IOException, InterruptedException {
    // Bound, so that nobody else can be listening there.
    try (var deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(LOOPBACK, 0));

      assertThat(
              answerTo(new Call("pod", new InetSocketAddress(LOOPBACK, deaf.getLocalPort()), null)))
          .isPresent();
    }
  }
}
