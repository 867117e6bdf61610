package io.merapi.server.certificate;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyringTest {
  private static final Set<String> HOSTS = Set.of("volcano-webhook.volcano-system.svc");
  private static final Duration LIFETIME = Duration.ofDays(90);

  private final Keyring first = new Keyring(List.of()).renewed(HOSTS, day(0), LIFETIME);
  private final Keyring second = first.renewed(HOSTS, day(45), LIFETIME);
  private final Identity old = first.identities().getFirst();
  private final Identity successor = second.identities().getFirst();

  @Test
  void aSuccessorIsDueHalfwayThroughTheShorterLifetime() {
    assertThat(first.isDue(HOSTS, day(44), LIFETIME)).isFalse();
    assertThat(first.isDue(HOSTS, day(45), LIFETIME)).isTrue();
    assertThat(first.isDue(HOSTS, day(45), Duration.ofDays(900))).isTrue();
    assertThat(first.isDue(HOSTS, day(5), Duration.ofDays(10))).isTrue();
    assertThat(second.isDue(HOSTS, day(89), LIFETIME)).isFalse();
  }

  @Test
  void aSuccessorIsTrustedForAWhileBeforeItIsShown() {
    assertThat(second.authorities()).contains(old.certificate(), successor.certificate());
    assertThat(second.shown(HOSTS, day(45).plusSeconds(590), _ -> true)).contains(old);
    assertThat(second.shown(HOSTS, day(45).plusSeconds(610), _ -> true)).contains(successor);
  }

  @Test
  void anUntrustedSuccessorWaitsUntilTheOldOneExpires() {
    assertThat(second.shown(HOSTS, day(89), old::equals)).contains(old);
    assertThat(second.shown(HOSTS, day(90), old::equals)).contains(successor);
  }

  @Test
  void aNewHostGetsItsCertificateAtOnce() {
    Set<String> moved = Set.of("127.0.0.1");
    assertThat(first.isDue(moved, day(1), LIFETIME)).isTrue();

    Keyring renewed = first.renewed(moved, day(1), LIFETIME);

    assertThat(renewed.shown(moved, day(1), _ -> false).orElseThrow().hosts()).isEqualTo(moved);
    assertThat(renewed.isDue(Set.of(), day(1), LIFETIME)).isFalse();
  }

  @Test
  void trustEndsWithTheNextRenewalButOneOrWithExpiry() {
    assertThat(second.renewed(HOSTS, day(50), LIFETIME).identities())
        .hasSize(2)
        .contains(successor);
    assertThat(second.renewed(HOSTS, day(400), LIFETIME).identities()).hasSize(1);
  }

  @Test
  void itReadsBackFromItsSecretAndShowsNoKey() {
    assertThat(Keyring.read(second.data())).isEqualTo(second);
    assertThat(second.toString()).doesNotContain("PRIVATE").contains("volcano-webhook");
  }

  @Test
  void whatIsDamagedIsLeftOut() {
    Map<String, String> data = second.data();
    data.put("tls.key", data.get("previous.key"));
    assertThat(Keyring.read(data).identities()).containsExactly(old);

    data.put("previous.crt", Keyring.encode("nonsense"));
    assertThat(Keyring.read(data).isDue(HOSTS, day(0), LIFETIME)).isTrue();
  }

  /** A host that read back otherwise would be renewed for without end. */
  @ParameterizedTest
  @ValueSource(
      strings = {"Hooks.Example.com:8443", "a_b", "192.0.2.1:1", "[::1]:8443", "[2001:DB8::1]"})
  void everyKindOfHostIsCovered(String authority) {
    var client = new WebhookClientConfig(null, null, "https://" + authority + "/pods/mutate");
    var webhooks = new Webhooks(new MutatingWebhookConfiguration(), List.of(client));
    Set<String> hosts = webhooks.hosts().collect(Collectors.toSet());

    assertThat(first.renewed(hosts, day(1), LIFETIME).isDue(hosts, day(1), LIFETIME)).isFalse();
  }

  private static Instant day(int day) {
    return Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(day));
  }
}
