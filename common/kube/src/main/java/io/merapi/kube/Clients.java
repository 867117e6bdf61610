package io.merapi.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.FileNotFoundException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects to the API server. */
public final class Clients {
  // About three seconds in all. Callers know better than the client whether to go on trying.
  private static final int RETRIES = 5;
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

  private Clients() {}

  /**
   * A client whose server has answered. It opens a connection for each request in flight, so
   * callers bound their own parallelism.
   *
   * @param kubeconfig null for {@code KUBECONFIG}, {@code ~/.kube/config} or the pod's own account
   * @throws StartupException if there is no usable configuration or the server does not answer
   */
  public static KubernetesClient connect(@Nullable Path kubeconfig) {
    return connect(kubeconfig, _ -> {});
  }

  /**
   * A client that sends no write, and repeats none, unless it is allowed at that moment. A write
   * that is held back fails as it would in an outage.
   *
   * @param why the words of that failure
   */
  public static KubernetesClient connectFenced(
      @Nullable Path kubeconfig, BooleanSupplier mayWrite, String why) {
    Interceptor fence =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (!request.method().equals("GET") && !mayWrite.getAsBoolean()) {
              throw new KubernetesClientException(why);
            }
          }
        };
    return connect(kubeconfig, http -> http.addOrReplaceInterceptor("fence", fence));
  }

  private static KubernetesClient connect(
      @Nullable Path kubeconfig, Consumer<HttpClient.Builder> adjustment) {
    Config config = kubeconfig == null ? ambient() : read(kubeconfig);
    config.setRequestRetryBackoffLimit(RETRIES);
    config.setRequestTimeout((int) REQUEST_TIMEOUT.toMillis());
    KubernetesClient client = null;
    try {
      client =
          new KubernetesClientBuilder()
              .withKubernetesSerialization(Serialization.shared())
              .withConfig(config)
              .withHttpClientBuilderConsumer(adjustment)
              .build();
      client.getKubernetesVersion();
      return client;
    } catch (RuntimeException failure) {
      if (client != null) {
        client.close();
      }
      throw new StartupException("cannot reach the cluster at " + config.getMasterUrl(), failure);
    }
  }

  /** A client that has called nobody yet, and repeats no request. */
  public static KubernetesClient open(Config config, Duration timeout) {
    config.setRequestRetryBackoffLimit(0);
    config.setRequestTimeout((int) timeout.toMillis());
    config.setConnectionTimeout((int) timeout.toMillis());
    return new KubernetesClientBuilder()
        .withKubernetesSerialization(Serialization.shared())
        .withConfig(config)
        .build();
  }

  /** The same connection, for a caller that must know at once of a failure. */
  public static KubernetesClient withoutRetries(KubernetesClient client, Duration timeout) {
    return client
        .newClient(
            new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout((int) timeout.toMillis())
                .build())
        .adapt(KubernetesClient.class);
  }

  private static Config read(Path kubeconfig) {
    if (!Files.isRegularFile(kubeconfig)) {
      throw new StartupException("kubeconfig " + kubeconfig + " does not exist");
    }
    Config config;
    try {
      config = Config.fromKubeconfig(kubeconfig.toFile());
    } catch (RuntimeException failure) {
      throw unreadable(kubeconfig, failure);
    }
    if (config.getCurrentContext() == null) {
      throw new StartupException("kubeconfig " + kubeconfig + " has no current context");
    }
    return config;
  }

  /** A parser's own words quote the file, which may hold a token. */
  private static StartupException unreadable(Object kubeconfig, RuntimeException failure) {
    String words = Failures.describe(failure);
    Matcher line = Pattern.compile("line:? ([0-9]+), column").matcher(words);
    boolean ofAFile =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(cause ->
                cause instanceof FileSystemException || cause instanceof FileNotFoundException);
    String why =
        ofAFile ? words : "it is malformed" + (line.find() ? " near line " + line.group(1) : "");
    return new StartupException("cannot read kubeconfig " + kubeconfig + ": " + why);
  }

  private static Config ambient() {
    Config config;
    try {
      config = Config.autoConfigure(null);
    } catch (RuntimeException failure) {
      throw unreadable(Config.getKubeconfigFilenames(), failure);
    }
    if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new StartupException(
          "no cluster to use: this is not a pod, and there is no current context in "
              + Config.getKubeconfigFilenames()
              + "; give --kubeconfig");
    }
    return config;
  }
}
