package io.merapi.server.consultation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.merapi.kube.Failures;
import io.merapi.server.consultation.CallFailure.Kind;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.ByteArrayOutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Makes single calls to the service, each bounded in time and size, and counts them. */
final class Service implements AutoCloseable {
  /** Volcano's limit. */
  static final int LARGEST_REPLY = 10 << 20;

  private static final int LARGEST_REQUEST = 128 << 20;
  private static final String CALLS = "merapi_extender_plugin_calls";
  // Reads as Go's encoding/json does.
  private static final JsonMapper JSON =
      JsonMapper.builderWithJackson2Defaults()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private final ExtenderSettings settings;
  private final MeterRegistry metrics;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  /** Keeps the picture of a very large cluster from exhausting the heap. */
  private static final class RequestBuffer extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      if (count + length > LARGEST_REQUEST) {
        throw new IllegalStateException("it is over 128 MiB");
      }
      super.write(bytes, offset, length);
    }

    HttpRequest.BodyPublisher publisher() {
      return HttpRequest.BodyPublishers.ofByteArray(buf, 0, count);
    }
  }

  Service(ExtenderSettings settings, MeterRegistry metrics) {
    this.settings = settings;
    this.metrics = metrics;
  }

  <T> T call(Verb verb, Supplier<ObjectNode> body, Class<T> replyType) throws CallFailure {
    Timer.Sample start = Timer.start(metrics);
    String result = "ok";
    try {
      return decode(exchange(requestOf(verb, body)), replyType);
    } catch (CallFailure failure) {
      result = failure.kind().name().toLowerCase(Locale.ROOT);
      throw failure;
    } finally {
      start.stop(metrics.timer(CALLS, "verb", verb.word(), "result", result));
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }

  private HttpRequest requestOf(Verb verb, Supplier<ObjectNode> body) throws CallFailure {
    try {
      RequestBuffer buffer = new RequestBuffer();
      JSON.writeValue(buffer, body.get());
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  URI.create(settings.urlPrefix() + "/" + settings.paths().get(verb)))
              .header("Content-Type", "application/json")
              .POST(buffer.publisher());
      // Go's client turns a password in the URL into this header.
      String user = settings.urlPrefix().getUserInfo();
      if (user != null) {
        byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
        request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
      }
      return request.build();
    } catch (RuntimeException failure) {
      throw new CallFailure(Kind.UNSENT, "the request is too large or cannot be made", failure);
    }
  }

  /** The time-out is on the future, so that it covers the connection, the headers and the body. */
  private byte[] exchange(HttpRequest request) throws CallFailure {
    CompletableFuture<HttpResponse<byte[]>> pending =
        client.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), LARGEST_REPLY));
    try {
      HttpResponse<byte[]> response = pending.get(settings.timeout().toNanos(), NANOSECONDS);
      if (response.statusCode() != HttpURLConnection.HTTP_OK) {
        throw new CallFailure(Kind.STATUS, "it answers with status " + response.statusCode());
      }
      return response.body();
    } catch (TimeoutException _) {
      throw new CallFailure(
          Kind.TIMEOUT,
          "no whole reply came within %d ms".formatted(settings.timeout().toMillis()));
    } catch (ExecutionException failure) {
      // The JDK has no type for this failure.
      throw Failures.describe(failure).contains("exceeds capacity")
          ? new CallFailure(Kind.OVERSIZED, "its reply is over 10 MiB")
          : new CallFailure(Kind.UNREACHABLE, "it cannot be reached", failure.getCause());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw CallFailure.ofReload();
    } finally {
      pending.cancel(true);
    }
  }

  private static <T> T decode(byte[] body, Class<T> type) throws CallFailure {
    T reply;
    try {
      reply = type == Replies.Unread.class ? null : JSON.readValue(body, type);
      if (reply == null) {
        reply = JSON.readValue("{}", type);
      }
    } catch (JacksonException failure) {
      throw new CallFailure(Kind.MALFORMED, "its reply is not the JSON expected", failure);
    }
    if (reply instanceof Replies.Fallible fallible && !fallible.error().isEmpty()) {
      throw new CallFailure(Kind.ERROR, "it reports the error \"%s\"".formatted(fallible.error()));
    }
    return reply;
  }
}
