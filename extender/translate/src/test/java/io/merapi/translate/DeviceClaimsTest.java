package io.merapi.translate;

import static io.merapi.translate.ClaimManifests.ONE_CARD;
import static io.merapi.translate.ClaimManifests.allocated;
import static io.merapi.translate.ClaimManifests.cards;
import static io.merapi.translate.ClaimManifests.claim;
import static io.merapi.translate.ClaimManifests.deviceClass;
import static io.merapi.translate.ClaimManifests.devicesOn;
import static io.merapi.translate.ClaimManifests.selecting;
import static io.merapi.translate.ClaimManifests.template;
import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DeviceClaimsTest {
  private static final String NAMED = "resourceClaims: [{name: gpu, resourceClaimName: shared}]";
  private static final String TEMPLATED =
      "resourceClaims: [{name: gpu, resourceClaimTemplateName: pattern}]";
  private static final String SHARE =
      "requests: [{name: card, exactly: {deviceClassName: cards, capacity: {requests: {acme.io/memory: 1500}}}}]";

  private final World world = new World(node("a", ""), cards());

  /** Its claim from the template is named "own". */
  private static Pod owner(String spec) {
    Pod pod = pod(TEMPLATED + ", " + spec);
    pod.setStatus(
        new PodStatusBuilder()
            .withResourceClaimStatuses(new PodResourceClaimStatus("gpu", "own"))
            .build());
    return pod;
  }

  private @Nullable String obstacle() {
    return Objects.requireNonNull(world.lastPod().membership()).obstacle();
  }

  private Map<String, Long> chargeOf(String pod) {
    PodSpec spec =
        world.all(Event.PutPod.class).stream()
            .map(Event.PutPod::pod)
            .filter(each -> each.ref().name().equals(pod))
            .toList()
            .getLast();
    Map<String, Long> charge = new HashMap<>(spec.shape().request().amounts());
    charge.remove("pods");
    return charge;
  }

  private NodeSpec lastNode() {
    return world.all(Event.PutNode.class).getLast().node();
  }

  private ClaimWish.Ask onlyAsk() {
    return world.lastPod().shape().claims().asks().findFirst().orElseThrow();
  }

  @Test
  void aPodWaitsForItsClaimAndItsClass() {
    world.remove(cards()).put(pod(NAMED));
    assertThat(obstacle()).isEqualTo("needs ResourceClaim shared, which does not exist");
    world.put(claim("shared", ONE_CARD));
    assertThat(obstacle()).isEqualTo("needs DeviceClass cards, which does not exist");
    world.put(cards());
    assertThat(obstacle()).isNull();

    ResourceClaim leaving = claim("shared", ONE_CARD);
    leaving.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
    world.put(leaving);
    assertThat(obstacle()).isEqualTo("needs ResourceClaim shared, which is being deleted");
  }

  @Test
  void aPodWaitsUntilItsOwnClaimIsMadeFromTheTemplate() {
    world.put(pod(TEMPLATED));
    assertThat(obstacle()).isEqualTo("needs ResourceClaimTemplate pattern, which does not exist");
    world.put(template("pattern", ONE_CARD));
    assertThat(obstacle()).isEqualTo("has no claim yet from ResourceClaimTemplate pattern");

    ResourceClaim anothers = claim("own", ONE_CARD);
    anothers.getMetadata().setOwnerReferences(List.of());
    world.put(owner(""), anothers);
    assertThat(obstacle()).isEqualTo("needs ResourceClaim own, which was not made for this pod");
    world.put(claim("own", ONE_CARD));
    assertThat(obstacle()).isNull();
  }

  @Test
  void claimsThatCannotBeWatchedAreLeftToKubeScheduler() {
    world.translator.followClaims(false);
    world.put(pod(NAMED));
    assertThat(obstacle()).isNull();

    world.translator.followClaims(true);
    world.translator.flush();
    assertThat(obstacle()).contains("does not exist");
  }

  @Test
  void aClaimOfTooManyDevicesNamesTheLimit() {
    world.put(
        owner(""),
        claim("own", "requests: [{name: card, exactly: {deviceClassName: cards, count: 33}}]"));
    assertThat(obstacle())
        .isEqualTo("asks for 33 devices in its claim gpu, but a claim can hold 32");
  }

  @Test
  void aWaitingPodIsChargedWhatIsSureAndItsConstraintsNameTheirAsks() {
    world.put(
        deviceClass("links", "true"),
        owner(""),
        claim(
            "own",
            """
            requests: [
              {name: card, firstAvailable: [
                {name: big, deviceClassName: cards, count: 2, capacity: {requests: {memory: 1Ki}}},
                {name: small, deviceClassName: cards, count: 4}]},
              {name: link, exactly: {deviceClassName: links, allocationMode: All}},
              {name: watch, exactly: {deviceClassName: cards, adminAccess: true}}],
            constraints: [{requests: [card], matchAttribute: acme.io/root}, {distinctAttribute: acme.io/uuid}]
            """));

    ClaimWish wish = world.lastPod().shape().claims();
    assertThat(chargeOf("waiting"))
        .isEqualTo(Map.of("deviceclass/cards", 2L, "deviceclass/links", 1L));
    assertThat(wish.asks().map(ask -> ask.name() + " " + ask.count() + " " + ask.takes()))
        .containsExactly("card/big 2 true", "card/small 4 true", "link 0 true", "watch 1 false");
    assertThat(wish.claims().getFirst().constraints())
        .containsExactly(
            new ClaimWish.Constraint(Set.of("card/big", "card/small"), "acme.io/root", false),
            new ClaimWish.Constraint(
                Set.of("card/big", "card/small", "link", "watch"), "acme.io/uuid", true));
  }

  @Test
  void aRequestHasTheDevicesThatItSelectsAndTolerates() {
    world.put(
        devicesOn(
            "a",
            """
            {name: slow, attributes: {fast: {bool: false}}},
            {name: worn, attributes: {fast: {bool: true}}, taints: [{key: worn, effect: NoSchedule}]},
            {name: sick, attributes: {fast: {bool: true}}, taints: [{key: sick, effect: NoExecute}]},
            {name: noted, attributes: {fast: {bool: true}}, taints: [{key: sick, effect: None}]}
            """),
        owner(""),
        claim(
            "own",
            "requests: [{name: card, exactly: {deviceClassName: cards, tolerations: [{key: worn, operator: Exists}], %s}}]"
                .formatted(selecting("device.attributes['acme.io'].fast"))));

    assertThat(lastNode().devices().devices())
        .filteredOn(onlyAsk().rule()::allows)
        .map(DeviceSpec::id)
        .containsExactly("acme.io/a/worn", "acme.io/a/noted");
  }

  @Test
  void aSelectorThatFailsBeforeAnyMatchKeepsThePodOffTheNode() {
    String fast = "{name: fast, attributes: {fast: {bool: true}}}";
    world.put(
        devicesOn("a", "{name: plain}, " + fast),
        owner(""),
        claim(
            "own",
            "requests: [{name: card, exactly: {deviceClassName: cards, %s}}]"
                .formatted(selecting("device.attributes['acme.io'].fast"))));
    NodeRule rule = world.lastPod().shape().nodeRule();
    assertThat(rule.objection(lastNode()))
        .isEqualTo(
            "devices on which a selector for its claim gpu fails (key 'fast' is not present in map)");

    world.put(devicesOn("a", fast + ", {name: plain}"));
    assertThat(rule.objection(lastNode())).isNull();
  }

  @Test
  void aSelectorThatFailsInALaterAlternativeRulesOutNoNode() {
    world.put(
        devicesOn("a", "{name: plain}"),
        owner(""),
        claim(
            "own",
            """
            requests: [{name: card, firstAvailable: [
              {name: any, deviceClassName: cards}, {name: fast, deviceClassName: cards, %s}]}]
            """
                .formatted(selecting("device.attributes['acme.io'].fast"))));

    assertThat(world.lastPod().shape().nodeRule().objection(lastNode())).isNull();
  }

  @Test
  void aClaimIsChargedThoughItsOwnerHasTakenItsFinalizerOff() {
    ResourceClaim stripped = allocated("own", ONE_CARD, "", "request: card, device: one");
    stripped.getMetadata().setFinalizers(List.of());

    world.put(owner(""), stripped);
    assertThat(chargeOf("waiting")).isEqualTo(Map.of("deviceclass/cards", 1L));

    world.put(owner("nodeName: a"));
    assertThat(chargeOf("waiting")).isEqualTo(Map.of("deviceclass/cards", 1L));
  }

  @Test
  void aSelectorThatIsBeyondUsMatchesAndEarnsOneNotice() {
    world.put(
        deviceClass("cards", "isIP(device.driver)"),
        devicesOn("a", "{name: one}"),
        claim("own", ONE_CARD),
        owner(""),
        owner(""));

    assertThat(lastNode().devices().devices()).allMatch(onlyAsk().rule()::allows).hasSize(1);
    assertThat(world.messages())
        .singleElement()
        .asString()
        .startsWith("the selector \"isIP(device.driver)\" is left to kube-scheduler");
  }

  @Test
  void kubeSchedulersAllocationChangesTheGrantAndNotTheShape() {
    world.put(owner(""), claim("own", ONE_CARD));
    ShapeSpec before = world.lastPod().shape();

    world.put(
        allocated(
            "own", ONE_CARD, "{resource: pods, uid: uid-waiting}", "request: card, device: one"));
    assertThat(world.lastPod().shape()).isEqualTo(before);
    assertThat(world.lastPod().grant().claims())
        .containsExactly(
            new Allocation(
                List.of(new DeviceHolding("acme.io/a/one", null)),
                new Resources(Map.of("deviceclass/cards", 1L)),
                false));

    world.events.clear();
    world.put(allocated("own", ONE_CARD, "", "request: card, device: one"));
    assertThat(world.events).isEmpty();
  }

  @Test
  void aShareCostsWhatThePolicyGivesWhenPlannedAndWhenBound() {
    Map<String, Long> real =
        Map.of(
            "deviceclass/cards",
            1L,
            "memory.deviceclass/cards",
            2000L,
            "cores.deviceclass/cards",
            100L);
    world.put(
        devicesOn(
            "a",
            """
            {name: one, allowMultipleAllocations: true, capacity: {cores: {value: 100},
              acme.io/memory: {value: 8k, requestPolicy: {default: 1k, validRange: {min: 1k, step: 1k}}}}}
            """),
        claim("own", SHARE),
        owner(""));
    assertThat(onlyAsk().rule().chargeFor(lastNode().devices().devices().getFirst()).amounts())
        .isEqualTo(real);

    world.put(owner("nodeName: a"));
    assertThat(chargeOf("waiting"))
        .isEqualTo(Map.of("deviceclass/cards", 1L, "memory.deviceclass/cards", 1500L));

    world.put(
        allocated(
            "own",
            SHARE,
            "",
            "request: card, device: one, shareID: x, consumedCapacity: {acme.io/memory: 2k, cores: 100}"));
    assertThat(chargeOf("waiting")).isEqualTo(real);
  }

  @Test
  void aSharedClaimIsChargedToItsFirstBoundPodAndThenToTheNext() {
    Pod early = pod("z-early", "", NAMED + ", nodeName: a");
    Pod late = pod("late", "", NAMED + ", nodeName: a");
    late.getMetadata().setCreationTimestamp("2026-01-01T00:00:00Z");
    world.put(
        late, early, pod(NAMED), allocated("shared", ONE_CARD, "", "request: card, device: one"));
    assertThat(Stream.of("z-early", "late", "waiting").map(this::chargeOf))
        .containsExactly(Map.of("deviceclass/cards", 1L), Map.of(), Map.of());

    world.remove(early);
    assertThat(chargeOf("late")).isEqualTo(Map.of("deviceclass/cards", 1L));
  }

  @Test
  void aQueueMayNameACapacityWithItsDomain() {
    world.put(
        Manifests.queue(
            "lab",
            "capability: {acme.io/memory.deviceclass/cards.acme.io: 1Ki, deviceclass/cards.acme.io: 2}"));

    assertThat(world.all(Event.PutQueue.class).getLast().queue().capability().amounts())
        .isEqualTo(
            Map.of("memory.deviceclass/cards.acme.io", 1024L, "deviceclass/cards.acme.io", 2L));
  }
}
