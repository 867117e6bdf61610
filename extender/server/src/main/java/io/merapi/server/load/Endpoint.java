package io.merapi.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.merapi.kube.Failures;
import io.merapi.kube.http.Unverified;
import io.merapi.translate.configuration.MetricsSource;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;

/** Calls a monitoring system at its own address. Each call is bounded in time and size. */
final class Endpoint implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int LARGEST_REPLY = 4 << 20;

  private final MetricsSource settings;
  private final Duration timeout;
  private final HttpClient client;

  Endpoint(MetricsSource settings, Duration timeout) {
    this.settings = settings;
    this.timeout = timeout;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .proxy(HttpClient.Builder.NO_PROXY);
    client =
        (settings.skipsVerification() ? builder.sslContext(Unverified.context()) : builder).build();
  }

  JsonNode post(String path, String contentType, String body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(settings.address() + path))
            .header("Content-Type", contentType)
            .POST(HttpRequest.BodyPublishers.ofString(body));
    String credentials = settings.credentials();
    if (credentials != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    CompletableFuture<HttpResponse<byte[]>> pending =
        client.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), LARGEST_REPLY));
    try {
      HttpResponse<byte[]> response = pending.get(timeout.toMillis(), MILLISECONDS);
      if (response.statusCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("it answers with status " + response.statusCode());
      }
      return Replies.parse(response.body());
    } catch (TimeoutException _) {
      throw new IOException("no whole reply came within %d ms".formatted(timeout.toMillis()));
    } catch (ExecutionException failure) {
      // The JDK has no type for this failure.
      String cause = Failures.describe(failure);
      throw new IOException(
          cause.contains("exceeds capacity")
              ? "its reply is over 4 MiB"
              : "it cannot be reached: " + cause,
          failure);
    } finally {
      pending.cancel(true);
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
