package io.merapi.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Whether a kind can be watched. Helm installs no new CRD when it upgrades a release, and a new
 * image may meet an old role, so a part that needs a new kind must not stop the whole program.
 */
public final class Availability {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(15);

  private Availability() {}

  /** What must happen first, in words that can follow "until". */
  public static Optional<String> obstacle(
      KubernetesClient client, Class<? extends HasMetadata> kind) {
    return refusalToList(client, kind)
        .map(refusal ->
            switch (refusal.getCode()) {
              case HttpURLConnection.HTTP_NOT_FOUND ->
                  "the CRD of " + HasMetadata.getKind(kind) + " is installed";
              case HttpURLConnection.HTTP_FORBIDDEN ->
                  "the extender's role may list and watch " + HasMetadata.getPlural(kind);
              // A watch outlasts any other failure.
              default -> null;
            });
  }

  /** Throws a {@link StartupException}, which begins with these words, unless all can be listed. */
  public static void require(
      KubernetesClient client, List<Class<? extends HasMetadata>> kinds, String words) {
    kinds.stream()
        .flatMap(kind -> obstacle(client, kind).stream())
        .findFirst()
        .ifPresent(obstacle -> {
          throw new StartupException(words + " until " + obstacle);
        });
  }

  /**
   * Runs {@code work} on a new thread, which it returns, as soon as all the kinds can be listed.
   */
  public static Thread onceListable(
      KubernetesClient client, List<Class<? extends HasMetadata>> kinds, Runnable work) {
    return Thread.ofVirtual()
        .name("availability")
        .start(() -> {
          try {
            do {
              Thread.sleep(BETWEEN_LOOKS);
            } while (kinds.stream().anyMatch(kind -> refusalToList(client, kind).isPresent()));
            work.run();
          } catch (InterruptedException _) {
            // No longer wanted.
          }
        });
  }

  private static Optional<KubernetesClientException> refusalToList(
      KubernetesClient client, Class<? extends HasMetadata> kind) {
    try {
      var _ =
          client
              .resources(kind)
              .inAnyNamespace()
              .list(new ListOptionsBuilder().withLimit(1L).build());
      return Optional.empty();
    } catch (KubernetesClientException refusal) {
      return Optional.of(refusal);
    }
  }
}
