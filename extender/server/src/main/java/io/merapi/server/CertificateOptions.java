package io.merapi.server;

import static io.merapi.server.Options.require;

import io.merapi.kube.http.Tls;
import io.merapi.server.certificate.CertificateKeeper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for the webhooks' certificate, which comes from files or is the extender's own. */
final class CertificateOptions {
  private static final Duration SHORTEST_LIFETIME = Duration.ofMinutes(1);
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(3650);

  @Option(
      names = "--webhook-tls-cert",
      paramLabel = "FILE",
      description = "The webhooks' certificate, in PEM.")
  private @Nullable Path certificate;

  @Option(names = "--webhook-tls-key", paramLabel = "FILE", description = "Its key, in PEM.")
  private @Nullable Path key;

  @Option(
      names = "--certificate-secret",
      paramLabel = "NAMESPACE/NAME",
      description =
          "Make and renew a certificate in this Secret, which must exist, for the replicas and webhooks.")
  private @Nullable String secret;

  @Option(
      names = "--webhook-configuration",
      paramLabel = "NAME",
      description =
          "Serve the webhooks with that certificate, and have the configurations of this name trust it. Repeatable.")
  private Set<String> configurations = new LinkedHashSet<>();

  @Option(
      names = "--certificate-lifetime",
      paramLabel = "DURATION",
      description = "How long it is valid. It is renewed halfway. Default: 2160h.")
  private Duration lifetime = Duration.ofDays(90);

  void validate() {
    require(
        (certificate == null) == (key == null),
        "give both --webhook-tls-cert and --webhook-tls-key, or neither");
    require(
        secret == null || secret.matches("[^/]+/[^/]+"),
        "--certificate-secret must be NAMESPACE/NAME");
    require(
        configurations.isEmpty() || (secret != null && certificate == null),
        "--webhook-configuration needs --certificate-secret, and does not go with --webhook-tls-cert");
    require(
        lifetime.compareTo(SHORTEST_LIFETIME) >= 0 && lifetime.compareTo(LONGEST_LIFETIME) <= 0,
        "--certificate-lifetime must be from 1m to 87600h");
  }

  boolean isEmpty() {
    return certificate == null && secret == null;
  }

  boolean servesWebhooks() {
    return certificate != null || !configurations.isEmpty();
  }

  Optional<CertificateKeeper.Settings> keeper() {
    return Optional.ofNullable(secret)
        .map(name -> name.split("/", 2))
        .map(name -> new CertificateKeeper.Settings(name[0], name[1], lifetime, configurations));
  }

  /** Nothing if no webhooks are to be served. */
  Optional<Tls> forWebhooks(Optional<CertificateKeeper> keeper) {
    return certificate != null && key != null
        ? Optional.of(new Tls(certificate, key, null))
        : keeper.filter(_ -> !configurations.isEmpty()).map(CertificateKeeper::forWebhooks);
  }
}
