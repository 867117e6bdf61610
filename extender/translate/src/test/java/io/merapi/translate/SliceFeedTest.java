package io.merapi.translate;

import static io.merapi.translate.ClaimManifests.ONE_CARD;
import static io.merapi.translate.ClaimManifests.allocated;
import static io.merapi.translate.ClaimManifests.cards;
import static io.merapi.translate.ClaimManifests.deviceClass;
import static io.merapi.translate.ClaimManifests.devicesOn;
import static io.merapi.translate.ClaimManifests.slice;
import static io.merapi.translate.Manifests.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SliceFeedTest {
  private final World world = new World(node("a", "rack: one"), node("b", "rack: two"), cards());

  private static NodeSpec last(World world, String node) {
    return world.all(Event.PutNode.class).stream()
        .map(Event.PutNode::node)
        .filter(spec -> spec.name().equals(node))
        .toList()
        .getLast();
  }

  private List<String> devices(String node) {
    return last(world, node).devices().devices().stream().map(DeviceSpec::id).toList();
  }

  private static ResourceSlice half(String name, int generation, String device) {
    return slice(
        name,
        "nodeName: a, pool: {name: p, generation: %d, resourceSliceCount: 2}, devices: [{name: %s}]"
            .formatted(generation, device));
  }

  @Test
  void aNodeGetsItsDevicesAndTheirSupplyInAnyOrder() {
    ResourceSlice slice =
        devicesOn(
            "a",
            """
            {name: whole, attributes: {index: {int: 1}, other.io/fast: {bool: true}}, capacity: {acme.io/memory: {value: 2Ki}}},
            {name: shared, allowMultipleAllocations: true, capacity: {memory: {value: 8Ki,
              requestPolicy: {default: 2Ki, validRange: {min: 1Ki, step: 1Ki}}}}}
            """);
    for (World each :
        World.inEveryOrder(node("a", ""), slice, cards(), deviceClass("none", "false"))) {
      NodeSpec node = last(each, "a");
      assertThat(node.devices().devices().getFirst().attributes())
          .isEqualTo(Map.of("acme.io/index", 1L, "other.io/fast", true));
      assertThat(node.allocatable().amounts())
          .isEqualTo(
              Map.of(
                  "cpu",
                  8000L,
                  "pods",
                  110L,
                  "deviceclass/cards",
                  9L,
                  "memory.deviceclass/cards",
                  10240L));
    }
  }

  @Test
  void devicesReachTheNodesThatTheySelectAndFollowTheirLabels() {
    String rackOne =
        "nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [one]}]}]}";
    world.put(
        slice("z", "pool: {name: z}, allNodes: true, devices: [{name: all}]"),
        slice("y", "pool: {name: y1}, %s, devices: [{name: rack}]".formatted(rackOne)),
        slice(
            "x",
            "pool: {name: x}, perDeviceNodeSelection: true, devices: [{name: own, nodeName: b}, {name: any, allNodes: true}]"));

    assertThat(devices("a")).containsExactly("acme.io/x/any", "acme.io/y1/rack", "acme.io/z/all");
    assertThat(devices("b")).containsExactly("acme.io/x/own", "acme.io/x/any", "acme.io/z/all");
    assertThat(last(world, "b").devices().remote()).containsOnly("acme.io/x/any", "acme.io/z/all");

    world.put(node("b", "rack: one"));
    assertThat(devices("b")).contains("acme.io/y1/rack");
  }

  @Test
  void aPoolChangesOnceItsNewGenerationIsCompleteAndOnlyItsNodeIsToldAgain() {
    world.put(half("first", 1, "old-1"), half("second", 1, "old-2"));
    world.events.clear();

    world.put(half("first", 2, "new-1"));
    assertThat(world.events).isEmpty();

    world.put(half("second", 2, "new-2"));
    assertThat(world.events).hasSize(1);
    assertThat(devices("a")).containsExactly("acme.io/p/new-1", "acme.io/p/new-2");

    world.remove(half("second", 2, "new-2"));
    assertThat(devices("a")).containsExactly("acme.io/p/new-1");
    world.remove(half("first", 2, "new-1"));
    assertThat(last(world, "a").devices()).isEqualTo(NodeDevices.NONE);
  }

  @Test
  void aPoolThatListsADeviceTwiceIsIgnoredAlone() {
    world.put(devicesOn("a", "{name: sound}"), half("first", 1, "twin"), half("second", 1, "twin"));

    assertThat(devices("a")).containsExactly("acme.io/a/sound");
    assertThat(world.messages())
        .containsExactly("its pool is ignored, as it lists device acme.io/p/twin twice");
  }

  @Test
  void countersAreFoundInTheDevicesSliceOrElseInItsPool() {
    String pool = "nodeName: a, pool: {name: p, resourceSliceCount: 3}, ";
    String set = "sharedCounters: [{name: card, counters: {slots: {value: %d}}}], ";
    String device =
        "devices: [{name: %s, consumesCounters: [{counterSet: card, counters: {slots: {value: 1}}}]}]";
    world.put(
        slice("beside", pool + set.formatted(4) + device.formatted("one")),
        slice("devices", pool + device.formatted("two")),
        slice("sets", pool + set.formatted(7)));

    NodeDevices node = last(world, "a").devices();
    assertThat(node.devices())
        .flatMap(each -> List.copyOf(each.counters().keySet()))
        .map(node.counters()::get)
        .containsExactly(4000L, 7000L);
  }

  @Test
  void anAllocationIsPinnedOnlyWhileNobodyWouldFreeIt() {
    String result = "request: card, device: one";
    String user = "resourceClaims: [{name: gpu, resourceClaimName: kept}]";
    DeviceHolding holding = new DeviceHolding("acme.io/a/one", null);
    world.put(
        devicesOn("a", "{name: one}"),
        allocated("kept", ONE_CARD, "{resource: pods, uid: gone}", result));
    assertThat(last(world, "a").devices().pinned()).isEmpty();

    world.put(allocated("kept", ONE_CARD, "", result));
    assertThat(last(world, "a").devices().pinned()).containsExactly(holding);

    world.put(Manifests.pod(user));
    assertThat(last(world, "a").devices().pinned()).isEmpty();

    Pod foreign = Manifests.pod("foreign", "", user);
    foreign.getSpec().setSchedulerName("other");
    world.put(foreign);
    assertThat(last(world, "a").devices().pinned()).containsExactly(holding);

    world
        .remove(foreign)
        .put(
            allocated("kept", ONE_CARD, "{apiGroup: acme.io, resource: machines, uid: x}", result));
    assertThat(last(world, "a").devices().pinned()).containsExactly(holding);
    assertThat(world.lastPod().shape().claims().asks()).isEmpty();
    assertThat(world.lastPod().shape().nodeRule().objection(last(world, "b")))
        .contains("no access to the devices");
  }
}
