package io.merapi.server.consultation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceTest {
  @AutoClose private final StubService stub = new StubService();
  private final MeterRegistry metrics = new SimpleMeterRegistry();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'status': 'full', 'code': 2} | full",
        "{'STATUS': 'full'} and more | full",
        "{'code': 2, 'other': []} |",
        "null |"
      })
  void aReplyIsReadAsGoWouldReadIt(String json, @Nullable String message) throws CallFailure {
    stub.reply("predicate", _ -> json);

    assertThat(call("").status()).isEqualTo(message);
    assertThat(count("ok")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<html>", "[]", "{'status': {}}", "{'status': 'cut"})
  void aMalformedReplyFails(String json) {
    stub.reply("predicate", _ -> json);

    assertFails("", "malformed", "its reply is not the JSON expected");
  }

  @Test
  void anErrorStatusFailsWhateverItsBody() {
    stub.on("predicate", (_, exchange) -> StubService.send(exchange, 500, "{}"));

    assertFails("", "status", "it answers with status 500");
  }

  @Test
  void aRedirectIsNotFollowed() {
    stub.on(
        "predicate",
        (_, exchange) -> {
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          StubService.send(exchange, 307, "");
        });

    assertFails("", "status", "it answers with status 307");
    assertThat(stub.verbs()).containsExactly("predicate");
  }

  @Test
  void aServiceThatNeverAnswersTimesOut() {
    stub.on("predicate", (_, _) -> StubService.hang());

    assertFails("extender.httpTimeout: 50ms", "timeout", "no whole reply came within 50 ms");
  }

  @Test
  void theTimeOutCoversABodyThatTricklesForEver() {
    stub.on(
        "predicate",
        (_, exchange) -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(' ');
            exchange.getResponseBody().flush();
            Thread.sleep(10);
          }
        });

    assertFails("extender.httpTimeout: 300ms", "timeout", "no whole reply came within 300 ms");
  }

  @Test
  void aBodyThatPoursForEverIsCutOff() {
    stub.on(
        "predicate",
        (_, exchange) -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(new byte[1 << 16]);
          }
        });

    assertFails("", "oversized", "its reply is over 10 MiB");
  }

  @Test
  void theLimitOnRepliesIsExact() throws CallFailure {
    stub.reply("predicate", _ -> "{}" + " ".repeat(Service.LARGEST_REPLY - 2));
    assertThat(call("").status()).isNull();

    stub.reply("predicate", _ -> "{}" + " ".repeat(Service.LARGEST_REPLY - 1));
    assertFails("", "oversized", "its reply is over 10 MiB");
  }

  @Test
  void aServiceThatHangsUpCannotBeReached() {
    stub.die();

    assertFails("", "unreachable", "it cannot be reached");
  }

  @Test
  void aPortWithNoListenerCannotBeReached() throws IOException {
    try (Socket bound = new Socket()) {
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url = "http://127.0.0.1:" + bound.getLocalPort();

      assertThatThrownBy(() -> call(Rig.settings(url, "", "predicate")))
          .hasMessage("it cannot be reached");
    }
  }

  @Test
  void aPasswordInTheUrlIsSentAndNeverShown() throws CallFailure {
    stub.on(
        "v1/predicate",
        (_, exchange) -> {
          String header = exchange.getRequestHeaders().getFirst("Authorization");
          StubService.send(exchange, 200, "{'status': '%s'}".formatted(header));
        });
    ExtenderSettings settings =
        Rig.settings("http://user:word@%s/v1/".formatted(stub.address()), "", "predicate");

    assertThat(call(settings).status()).isEqualTo("Basic dXNlcjp3b3Jk");
    assertThat(settings.title()).isEqualTo("the extender at " + stub.address());
  }

  private void assertFails(String arguments, String result, String message) {
    assertThatThrownBy(() -> call(arguments)).isInstanceOf(CallFailure.class).hasMessage(message);
    assertThat(count(result)).isEqualTo(1);
  }

  private long count(String result) {
    return metrics
        .timer("merapi_extender_plugin_calls", "verb", "predicate", "result", result)
        .count();
  }

  private Replies.Predicate call(String arguments) throws CallFailure {
    return call(Rig.settings("http://" + stub.address(), arguments, "predicate"));
  }

  private Replies.Predicate call(ExtenderSettings settings) throws CallFailure {
    try (Service service = new Service(settings, metrics)) {
      return service.call(Verb.PREDICATE, Requests::object, Replies.Predicate.class);
    }
  }
}
