package io.merapi.server.certificate;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.schema.Absent;
import io.merapi.kube.Failures;
import io.merapi.kube.Loop;
import io.merapi.kube.MergePatch;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Tls;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a certificate in a Secret, and has the webhook configurations trust it. Every replica does
 * so, since webhooks are needed before anyone leads. Each write is conditional, so they agree.
 */
public final class CertificateKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateKeeper.class);
  private static final Duration PERIOD = Duration.ofSeconds(5);

  private final KubernetesClient client;
  private final Duration lifetime;
  private final Secret blank;
  private final Loop loop;
  private final List<Watch<MutatingWebhookConfiguration>> mutating = new ArrayList<>();
  private final List<Watch<ValidatingWebhookConfiguration>> validating = new ArrayList<>();

  private volatile boolean secretChanged;
  private volatile boolean current;
  private volatile Tls.@Nullable Contents shown;
  private Keyring keyring = new Keyring(List.of());

  /**
   * The Secret, and how long each certificate is valid.
   *
   * @param configurations the names of webhook configurations of either kind, which need not exist
   */
  public record Settings(
      String namespace, String name, Duration lifetime, Set<String> configurations) {}

  private CertificateKeeper(KubernetesClient client, Settings settings) {
    this.client = client;
    lifetime = settings.lifetime();
    blank =
        new SecretBuilder()
            .withNewMetadata()
            .withNamespace(settings.namespace())
            .withName(settings.name())
            .endMetadata()
            .build();
    loop = new Loop("keep the certificate in " + this + " current and trusted", PERIOD);
  }

  /**
   * Returns once there is a certificate to show.
   *
   * @throws StartupException if the Secret is missing, or has none and cannot be given one
   */
  public static CertificateKeeper start(KubernetesClient client, Settings settings) {
    CertificateKeeper keeper = new CertificateKeeper(client, settings);
    keeper.watch(settings);
    try {
      keeper.turn();
    } catch (KubernetesClientException failure) {
      if (keeper.shown == null) {
        throw new StartupException("cannot keep a certificate in " + keeper, failure);
      }
    }
    Thread.startVirtualThread(() -> keeper.loop.run(keeper::turn));
    return keeper;
  }

  /** For a server that anyone may call. */
  public Tls forWebhooks() {
    return new Tls(toString(), () -> forPeers().read().withoutAuthority());
  }

  /** For both ends of a link between replicas. */
  public Tls forPeers() {
    return new Tls(toString(), () -> Objects.requireNonNull(shown));
  }

  public void showIn(MeterRegistry registry) {
    Gauge.builder("merapi_certificate_current", () -> current ? 1 : 0)
        .description("Whether the certificate has been renewed on time, and is trusted")
        .register(registry);
  }

  @Override
  public String toString() {
    return "Secret " + Watch.key(blank);
  }

  private void watch(Settings settings) {
    Watches watches = new Watches(client);
    watches
        .named(Secret.class, settings.namespace(), settings.name())
        .listen((_, _) -> {
          secretChanged = true;
          loop.wake();
        });
    for (String name : settings.configurations()) {
      mutating.add(watches.named(MutatingWebhookConfiguration.class, name));
      validating.add(watches.named(ValidatingWebhookConfiguration.class, name));
    }
    Stream.concat(mutating.stream(), validating.stream())
        .forEach(watch -> watch.listen((_, _) -> loop.wake()));
    watches.start();
  }

  private void turn() {
    List<Webhooks> webhooks =
        Stream.concat(
                mutating.stream().flatMap(watch -> watch.list().stream()).map(Webhooks::of),
                validating.stream().flatMap(watch -> watch.list().stream()).map(Webhooks::of))
            .toList();
    Set<String> hosts = webhooks.stream().flatMap(Webhooks::hosts).collect(Collectors.toSet());
    try {
      if (secretChanged
          || !current
          || keyring.isDue(hosts, Instant.now(), lifetime)
          || !webhooks.stream().allMatch(each -> each.trustExactly(keyring))) {
        secretChanged = false;
        current = false;
        renewIfDue(hosts);
        webhooks.forEach(this::makeTrust);
        current = true;
      }
    } finally {
      keyring
          .shown(hosts, Instant.now(), own -> webhooks.stream().allMatch(each -> each.trust(own)))
          .ifPresent(
              own -> shown = new Tls.Contents(own.certificate(), own.key(), keyring.authorities()));
    }
  }

  /** Reads the Secret afresh, as a stale one could undo the trust that another replica has set. */
  private void renewIfDue(Set<String> hosts) {
    // It is never created here, or it could outlive an uninstall.
    Secret secret = client.resource(blank).require();
    Map<String, String> data = Absent.asEmpty(secret.getData());
    keyring = Keyring.read(data);
    if (!keyring.isDue(hosts, Instant.now(), lifetime)) {
      return;
    }
    Keyring renewed = keyring.renewed(hosts, Instant.now(), lifetime);
    try {
      MergePatch.of(secret).change(data, renewed.data(), "data").ifUnchanged().apply(client);
      keyring = renewed;
      LOG.info("Stored {} in {}", renewed.identities().getFirst(), this);
    } catch (KubernetesClientException failure) {
      if (!Failures.isConflict(failure)) {
        throw failure;
      }
      renewIfDue(hosts); // Another replica was first.
    }
  }

  private void makeTrust(Webhooks webhooks) {
    try {
      if (!webhooks.trustExactly(keyring)) {
        webhooks.makeTrust(keyring, client);
      }
    } catch (KubernetesClientException failure) {
      // The watch will bring what has changed.
      if (!Failures.isConflict(failure) && !Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
