package io.merapi.server.claim;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.translate.claim.ClaimStatuses;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweeperTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final Optional<String> LOST =
      Optional.of("ResourceClaim team/cards is no longer reserved for the pod");

  private final List<String> writes = new ArrayList<>();
  private final Set<String> boundUnseen = new HashSet<>();
  private final Interests interests =
      new Interests(
          pod -> pod.getSpec().getSchedulerName().equals("volcano"),
          name -> Optional.of(YAML.unmarshal("metadata: {name: %s}".formatted(name), Node.class)),
          _ -> {});
  private final Sweeper sweeper = new Sweeper(new Api(), interests);
  private ResourceClaim stored = allocated();
  private Runnable duringLookUp = () -> {};

  /** Its writes never land, as if they were still on their way. */
  private final class Api implements ClaimApi {
    @Override
    public Optional<ResourceClaim> read(String key) {
      duringLookUp.run();
      return Optional.of(stored);
    }

    @Override
    public boolean isBound(String namespace, String pod) {
      duringLookUp.run();
      return boundUnseen.contains(pod);
    }

    @Override
    public void release(ResourceClaim claim, Release release) {
      release.reservations().forEach(each -> writes.add("unreserve " + each.getName()));
      if (release.isUnneeded()) {
        writes.add("deallocate");
      }
    }

    @Override
    public void removeFinalizer(ResourceClaim claim) {
      writes.add("remove finalizer");
    }
  }

  /** On node a. */
  private static ResourceClaim allocated(String... reservedFor) {
    return YAML.unmarshal(
        """
        metadata: {namespace: team, name: cards, resourceVersion: "1", finalizers: [%s]}
        status:
          reservedFor: [%s]
          allocation:
            nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}
        """
            .formatted(
                ClaimStatuses.FINALIZER,
                Stream.of(reservedFor)
                    .map("{resource: pods, name: %1$s, uid: %1$s}"::formatted)
                    .collect(Collectors.joining(","))),
        ResourceClaim.class);
  }

  private Pod user(String name, String spec) {
    Pod pod =
        YAML.unmarshal(
            """
            metadata: {namespace: team, name: %s, uid: %s}
            spec: {resourceClaims: [{name: gpu, resourceClaimName: cards}], %s}
            """
                .formatted(name, name, spec),
            Pod.class);
    interests.describe(pod, true);
    return pod;
  }

  private Pod ours(String name) {
    return user(name, "schedulerName: volcano");
  }

  private List<String> sweep(ResourceClaim claim) {
    writes.clear();
    assertThat(sweeper.sweep(claim, true)).isTrue();
    return writes;
  }

  @Test
  void aPodWithoutAPlanLosesItsReservationThenItsAllocationAndTheFinalizer() {
    ours("one");
    assertThat(sweeper.sweep(allocated("one"), false)).isFalse();
    assertThat(writes).isEmpty();

    assertThat(sweep(allocated("one"))).containsExactly("unreserve one", "deallocate");
    stored.setStatus(null);
    assertThat(sweep(stored)).containsExactly("remove finalizer");
    stored.getMetadata().setFinalizers(List.of());
    assertThat(sweep(stored)).isEmpty();
  }

  @Test
  void aPlanKeepsOnlyAnAllocationThatItsNodeCanUse() {
    ours("one");
    interests.plan("one", "a");
    stored.setStatus(null);
    assertThat(sweep(stored)).isEmpty();
    assertThat(sweep(allocated())).isEmpty();

    interests.plan("one", "b");
    assertThat(sweep(allocated())).containsExactly("deallocate");
  }

  @Test
  void aNewPlanOnTheSameNodeDoesNotInheritTheDevicesOfAFallenOne() {
    ours("one");
    interests.noteUnallocated("team/cards");
    interests.plan("one", null);
    interests.plan("one", "a");

    assertThat(sweep(allocated())).containsExactly("deallocate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"schedulerName: volcano, nodeName: a", "schedulerName: other"})
  void whatABoundPodOrAnotherSchedulersUsesStaysAllocated(String spec) {
    ours("one");
    user("two", spec);

    assertThat(sweep(allocated("one", "two"))).containsExactly("unreserve one");
    assertThat(sweep(allocated())).isEmpty();
  }

  @Test
  void whatIsNotKnownToBeOursIsLeftAlone() {
    assertThat(sweep(allocated())).isEmpty();

    ours("one");
    assertThat(sweep(allocated("unknown"))).isEmpty();
    stored.getMetadata().setFinalizers(List.of());
    assertThat(sweep(stored)).isEmpty();
    boundUnseen.add("one");
    assertThat(sweep(allocated("one"))).isEmpty();
  }

  @Test
  void theClaimOfAPlannedPodIsClearedAfterItsDeletionUnlessItWasBound() {
    Pod deleted = ours("one");
    interests.plan("one", "a");
    interests.describe(deleted, false);
    assertThat(sweep(allocated())).containsExactly("deallocate");

    interests.describe(user("two", "schedulerName: volcano, nodeName: a"), false);
    assertThat(sweep(allocated())).isEmpty();
  }

  @Test
  void aPlannedPodIsHeldWhileDevicesAreBeingFreedButNotForEver() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    Drains drains =
        new Drains(interests, _ -> Optional.of(stored), now::get, Duration.ofSeconds(30));
    Pod next = YAML.unmarshal("metadata: {uid: next}\nspec: {}", Pod.class);
    Pod victim = user("victim", "schedulerName: volcano, nodeName: a");
    stored = allocated("victim");
    drains.describe(null, stored);
    drains.begin("next", "a");
    assertThat(drains.holds(next)).as("while they are in use").isFalse();

    interests.describe(victim, false);
    assertThat(drains.holds(next)).as("once let through").isFalse();
    drains.begin("next", "b");
    assertThat(drains.holds(next)).as("on another node").isFalse();
    drains.begin("next", "a");
    assertThat(drains.holds(next)).isTrue();
    now.set(Instant.EPOCH.plusSeconds(30));
    assertThat(drains.holds(next)).as("beyond its patience").isFalse();

    drains.begin("next", "a");
    stored.setStatus(null);
    assertThat(drains.holds(next)).as("once deallocated").isFalse();
  }

  @Test
  void nothingIsReleasedDuringABindCall() {
    Pod pod = ours("one");
    stored = allocated("one");

    assertThat(sweeper.whileHeld(pod, () -> Optional.of("swept " + sweep(stored))))
        .hasValue("swept []");
    assertThat(sweep(stored)).contains("deallocate");
  }

  @Test
  void aPlanThatComesDuringTheLastLookStopsTheRelease() {
    ours("one");
    interests.noteUnallocated("team/cards");
    duringLookUp = () -> interests.plan("one", "a");

    assertThat(sweep(allocated("one"))).isEmpty();
  }

  @Test
  void aPodIsNotBoundOnAClaimThatIsLostOrMayYetBe() {
    Pod pod = ours("one");
    assertThat(sweeper.whileHeld(pod, Optional::empty)).isEqualTo(LOST);

    stored = allocated("one");
    assertThat(sweep(stored)).contains("deallocate");
    assertThat(sweeper.whileHeld(pod, Optional::empty)).isEqualTo(LOST);

    stored.getMetadata().setResourceVersion("2");
    assertThat(sweeper.whileHeld(pod, Optional::empty)).isEmpty();

    duringLookUp =
        () -> {
          throw new KubernetesClientException("timeout");
        };
    assertThat(sweeper.whileHeld(pod, Optional::empty))
        .hasValue("ResourceClaim team/cards cannot be read: timeout");
  }
}
