package io.merapi.engine.claim;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A world in which each nominated pod's claim is allocated by {@link ClaimRules}, and cleared when
 * its plan falls. A nomination that cannot be served fails the test.
 */
final class ClaimWorld implements Observer {
  final World world = new World();
  private boolean choosesLast;

  ClaimWorld() {
    world.observe(this);
  }

  /** Has devices tried in the opposite order to the one that the engine expects. */
  void chooseLast() {
    choosesLast = true;
  }

  void put(NodeSpec node) {
    world.apply(new Event.PutNode(node));
  }

  /** The members get the wishes in turn, and the last serves all the rest. */
  void submit(GangDraft gang, ClaimWish... wishes) {
    world.putGroup(gang);
    List<PodSpec> members = gang.members();
    for (int index = 0; index < members.size(); index++) {
      world.put(
          ClaimDrafts.claiming(members.get(index), wishes[Math.min(index, wishes.length - 1)]));
    }
  }

  void start(GangDraft gang, ClaimWish... wishes) {
    submit(gang, wishes);
    world.runFor(0);
  }

  List<String> devicesOf(String group) {
    return world.store().membersOf(group).stream()
        .filter(PodSpec::holdsRoom)
        .flatMap(pod -> holdingsOf(pod).stream())
        .map(DeviceHolding::device)
        .toList();
  }

  /** All that is allocated, with each shared claim once. */
  List<DeviceHolding> held() {
    Map<String, List<DeviceHolding>> byClaim = new HashMap<>();
    allocatedPods().forEach(pod -> byClaim.put(keyOf(pod), holdingsOf(pod)));
    world
        .store()
        .nodes
        .forEach((name, node) -> byClaim.put("node " + name, node.devices().pinned()));
    return byClaim.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public void decided(List<Decision> batch) {
    for (Decision decision : batch) {
      if (decision instanceof Decision.Nominate(PodRef ref, String node)) {
        allocate(world.store().pods.get(ref.uid()), world.store().nodes.get(node).devices());
      } else if (decision instanceof Decision.Withdraw(PodRef ref, _)
          && world.store().pods.containsKey(ref.uid())) {
        world.put(ClaimDrafts.allocated(world.store().pods.get(ref.uid()), List.of()));
      }
    }
  }

  private void allocate(PodSpec pod, NodeDevices node) {
    List<DeviceSpec> order = choosesLast ? node.devices().reversed() : node.devices();
    List<DeviceHolding> holdings =
        allocatedPods()
            .filter(other -> keyOf(other).equals(keyOf(pod)))
            .map(ClaimWorld::holdingsOf)
            .findAny()
            .orElseGet(() ->
                ClaimRules.allocate(
                    claimOf(pod),
                    new NodeDevices(order, node.counters(), Set.of(), List.of()),
                    held()));
    assertThat(holdings)
        .as("the devices of %s on its nominated node", pod.ref().name())
        .isNotNull();
    world.put(ClaimDrafts.allocated(pod, holdings));
  }

  private Stream<PodSpec> allocatedPods() {
    return world.store().pods.values().stream()
        .filter(pod -> !pod.hasEnded() && !holdingsOf(pod).isEmpty());
  }

  private static ClaimWish.Claim claimOf(PodSpec pod) {
    return pod.shape().claims().claims().getFirst();
  }

  private static String keyOf(PodSpec pod) {
    return Objects.requireNonNullElse(claimOf(pod).sharedAs(), pod.ref().uid());
  }

  private static List<DeviceHolding> holdingsOf(PodSpec pod) {
    return pod.grant().claim(0).holdings();
  }
}
