package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodExtendedResourceClaimStatus;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatus;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.kube.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cards of the claims that the DRA driver has prepared, for a daemon that comes after it. The
 * file lies among the CDI specs, so it lasts exactly as long as they do.
 */
public final class ClaimedCards {
  private final Path file;

  public ClaimedCards(Path cdiFolder) {
    file = cdiFolder.resolve("merapi.io-claimed-cards");
  }

  /** Takes the UUIDs of the cards of every prepared claim, by its {@code namespace/name}. */
  public void write(Map<String, Set<String>> cardsByClaim) {
    WholeFiles.write(
        file,
        cardsByClaim.entrySet().stream()
            .flatMap(
                claim -> claim.getValue().stream().map(card -> claim.getKey() + " " + card + "\n"))
            .sorted()
            .collect(Collectors.joining()));
  }

  /** The UUIDs of the cards that these pods have through their claims. */
  public Set<String> heldBy(List<Pod> pods) {
    Set<String> claims = pods.stream().flatMap(ClaimedCards::claimsOf).collect(Collectors.toSet());
    if (claims.isEmpty()) {
      return Set.of();
    }
    try {
      return Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
          .map(line -> line.split(" ", 2))
          .filter(words -> words.length == 2 && claims.contains(words[0]))
          .map(words -> words[1])
          .collect(Collectors.toSet());
    } catch (NoSuchFileException _) {
      return Set.of();
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot read " + file + ": " + failure, failure);
    }
  }

  /** The claims that a pod names, or that were made for it. */
  public static Stream<String> claimsOf(Pod pod) {
    Stream<String> named =
        Absent.asEmpty(pod.getSpec().getResourceClaims()).stream()
            .map(PodResourceClaim::getResourceClaimName);
    Stream<String> made =
        Stream.ofNullable(pod.getStatus())
            .flatMap(status ->
                Stream.concat(
                    Absent.asEmpty(status.getResourceClaimStatuses()).stream()
                        .map(PodResourceClaimStatus::getResourceClaimName),
                    Stream.ofNullable(status.getExtendedResourceClaimStatus())
                        .map(PodExtendedResourceClaimStatus::getResourceClaimName)));
    return Stream.concat(named, made)
        .filter(Objects::nonNull)
        .map(name -> Watch.key(pod.getMetadata().getNamespace(), name));
  }
}
