package io.merapi.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.dsl.internal.OperationContext;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.impl.BaseClient;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Requests that pass by fabric8's typed operations, which copy each object several times. */
public final class Requests {
  private record Kind(String root, String plural) {}

  private static final ClassValue<Kind> KINDS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          String group = HasMetadata.getGroup(type);
          String root = group == null || group.isEmpty() ? "/api" : "/apis/" + group;
          return new Kind(root + "/" + HasMetadata.getVersion(type), HasMetadata.getPlural(type));
        }
      };

  private Requests() {}

  /** For a caller that has no use for the stored object. */
  public static void create(KubernetesClient client, HasMetadata object) {
    String path = pathOf(object.getClass(), object.getMetadata().getNamespace());
    var _ =
        send(
            client,
            to(client, path).post("application/json", Serialization.shared().asJson(object)));
  }

  /** Deletes this very object, which then stays until what it owns has gone. */
  public static void deleteInForeground(KubernetesClient client, HasMetadata object) {
    DeleteOptions options =
        new DeleteOptionsBuilder()
            .withPropagationPolicy("Foreground")
            .withNewPreconditions(null, object.getMetadata().getUid())
            .build();
    String path =
        pathOf(object.getClass(), object.getMetadata().getNamespace())
            + "/"
            + encoded(object.getMetadata().getName());
    var _ =
        send(
            client,
            to(client, path).delete("application/json", Serialization.shared().asJson(options)));
  }

  /** The answer to a GET of any path, unless it is too long or too slow in coming. */
  public static byte[] read(KubernetesClient client, String path, int mostBytes, Duration patience)
      throws IOException, InterruptedException {
    FutureTask<byte[]> reading =
        new FutureTask<>(() -> {
          try (Download download = Download.of(client, path)) {
            return download.readNBytes(mostBytes + 1);
          }
        });
    Thread.startVirtualThread(reading);
    try {
      byte[] answer = reading.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      if (answer.length > mostBytes) {
        throw new IOException("its reply is over %d MiB".formatted(mostBytes >> 20));
      }
      return answer;
    } catch (TimeoutException _) {
      throw new IOException("no whole reply came within %d ms".formatted(patience.toMillis()));
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof KubernetesClientException refusal) {
        throw refusal;
      }
      throw new IOException(Failures.describe(failure), failure);
    } finally {
      reading.cancel(true);
    }
  }

  /** With no namespace, that of all objects of the type. */
  static String pathOf(Class<? extends HasMetadata> type, @Nullable String namespace) {
    Kind kind = KINDS.get(type);
    boolean isEverywhere = namespace == null || namespace.isEmpty();
    return kind.root() + (isEverywhere ? "" : "/namespaces/" + namespace) + "/" + kind.plural();
  }

  static HttpRequest.Builder to(KubernetesClient client, String path) {
    String server = client.getMasterUrl().toString();
    return client
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri((server.endsWith("/") ? server.substring(0, server.length() - 1) : server) + path);
  }

  /** Returns the answer, or throws a {@link KubernetesClientException}. */
  static byte[] send(KubernetesClient client, HttpRequest.Builder request) {
    request.timeout(timeoutOf(client), TimeUnit.MILLISECONDS);
    try {
      HttpResponse<byte[]> response =
          client.getHttpClient().sendAsync(request.build(), byte[].class).get();
      if (!response.isSuccessful()) {
        throw refusal(response.code(), response.body());
      }
      return response.body();
    } catch (ExecutionException failure) {
      throw new KubernetesClientException("the API server did not answer", failure.getCause());
    } catch (InterruptedException failure) {
      Thread.currentThread().interrupt();
      throw new KubernetesClientException("the request was interrupted", failure);
    }
  }

  /** One from {@link Clients#withoutRetries} has its own, and yet its parent's configuration. */
  private static int timeoutOf(KubernetesClient client) {
    return Optional.ofNullable(
            client instanceof BaseClient base ? base.getOperationContext() : null)
        .map(OperationContext::getRequestConfig)
        .map(RequestConfig::getRequestTimeout)
        .orElse(client.getConfiguration().getRequestTimeout());
  }

  static KubernetesClientException refusal(int code, byte[] answer) {
    Status status;
    try {
      status = Serialization.reader().forType(Status.class).readValue(answer);
    } catch (RuntimeException _) {
      // A proxy's own page, perhaps.
      status = null;
    }
    String words = status == null ? "" : ": " + status.getMessage();
    return new KubernetesClientException("the API server answered " + code + words, code, status);
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
