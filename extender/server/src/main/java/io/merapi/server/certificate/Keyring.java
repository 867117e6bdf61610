package io.merapi.server.certificate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The newest identity and the one before it, newest first. Both are trusted, so that replicas may
 * change from one to the other at different moments.
 */
record Keyring(List<Identity> identities) {
  private static final List<String> SLOTS = List.of("tls", "previous");
  private static final Duration LONGEST_NOTICE = Duration.ofMinutes(10);

  /** From a Secret's data. What cannot be read is left out, and so gets replaced. */
  static Keyring read(Map<String, String> data) {
    return new Keyring(
        SLOTS.stream()
            .map(slot -> Identity.read(decode(data, slot + ".crt"), decode(data, slot + ".key")))
            .flatMap(Optional::stream)
            .toList());
  }

  Map<String, String> data() {
    Map<String, String> data = new HashMap<>();
    for (int index = 0; index < identities.size(); index++) {
      data.put(SLOTS.get(index) + ".crt", encode(identities.get(index).certificate()));
      data.put(SLOTS.get(index) + ".key", encode(identities.get(index).key()));
    }
    data.put("ca.crt", encode(authorities()));
    return data;
  }

  /** Every certificate, in PEM. */
  String authorities() {
    return identities.stream().map(Identity::certificate).collect(Collectors.joining());
  }

  /** An identity gets a successor halfway through its life, or through a shorter one now wanted. */
  boolean isDue(Set<String> hosts, Instant now, Duration lifetime) {
    if (identities.isEmpty()) {
      return true;
    }
    Identity newest = identities.getFirst();
    Duration life = Collections.min(List.of(newest.lifetime(), lifetime));
    return !newest.hosts().containsAll(hosts)
        || !now.isBefore(newest.made().plus(life.dividedBy(2)));
  }

  Keyring renewed(Set<String> hosts, Instant now, Duration lifetime) {
    Stream<Identity> valid = identities.stream().filter(each -> now.isBefore(each.expires()));
    return new Keyring(
        Stream.concat(Stream.of(Identity.make(hosts, now, lifetime)), valid)
            .limit(SLOTS.size())
            .toList());
  }

  /**
   * The one to show. A successor waits until every API server and replica has had time to hear of
   * it, unless the one before is of no use.
   *
   * @param trusted whether the webhook configurations have it
   */
  Optional<Identity> shown(Set<String> hosts, Instant now, Predicate<Identity> trusted) {
    if (identities.size() < 2) {
      return identities.stream().findFirst();
    }
    Identity newest = identities.getFirst();
    Identity previous = identities.getLast();
    Duration notice = Collections.min(List.of(newest.lifetime().dividedBy(10), LONGEST_NOTICE));
    boolean known = trusted.test(newest) && now.isAfter(newest.made().plus(notice));
    boolean needed = !previous.hosts().containsAll(hosts) || !now.isBefore(previous.expires());
    return Optional.of(known || needed ? newest : previous);
  }

  static String encode(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(US_ASCII));
  }

  static String decode(String base64) {
    return new String(Base64.getDecoder().decode(base64), US_ASCII);
  }

  private static String decode(Map<String, String> data, String key) {
    return decode(data.getOrDefault(key, ""));
  }
}
