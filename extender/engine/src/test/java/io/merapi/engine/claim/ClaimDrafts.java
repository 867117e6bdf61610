package io.merapi.engine.claim;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceRule;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.world.Shorthand;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Devices, claims and the pods that have them, for tests. */
final class ClaimDrafts {
  static final String GPUS = "deviceclass/gpu";

  /** Allows the devices of these models, or with none named, all. */
  record Models(Set<String> names) implements DeviceRule {
    @Override
    public boolean allows(DeviceSpec device) {
      return names.isEmpty() || names.contains(device.attributes().get("model"));
    }

    @Override
    public Resources chargeFor(DeviceSpec device) {
      return new Resources(Map.of(GPUS, 1L));
    }
  }

  private ClaimDrafts() {}

  static DeviceSpec device(String id, String model) {
    return device(id, Map.of("model", model), Map.of());
  }

  static DeviceSpec device(String id, Map<String, Object> attributes, Map<String, Long> counters) {
    return new DeviceSpec(id, "test", attributes, Map.of(), false, counters, List.of());
  }

  static DeviceSpec shareable(String id, DeviceCapacity memory, Map<String, Long> counters) {
    return new DeviceSpec(
        id, "test", Map.of("model", "share"), Map.of("memory", memory), true, counters, List.of());
  }

  /** With the devices NAME/0, NAME/1 and so on. */
  static NodeSpec node(String name, String... models) {
    List<DeviceSpec> devices =
        IntStream.range(0, models.length)
            .mapToObj(at -> device(name + "/" + at, models[at]))
            .toList();
    return node(name, new NodeDevices(devices, Map.of(), Set.of(), List.of()));
  }

  static NodeSpec node(String name, NodeDevices devices) {
    long most = devices.devices().stream().mapToLong(device -> device.shareable() ? 100 : 1).sum();
    return Shorthand.node(name, "cpu=8", "").with(devices, new Resources(Map.of(GPUS, most)));
  }

  static ClaimWish.Ask ask(String name, int count, Map<String, Long> capacity, String... models) {
    return new ClaimWish.Ask(
        name,
        "gpu",
        new Models(Set.of(models)),
        count,
        capacity,
        true,
        new Resources(Map.of(GPUS, 1L)));
  }

  static ClaimWish wish(int count, String... models) {
    return wish(null, List.of(), request(ask("gpu", count, Map.of(), models)));
  }

  static ClaimWish.Request request(ClaimWish.Ask... alternatives) {
    return new ClaimWish.Request(List.of(alternatives));
  }

  static ClaimWish wish(
      @Nullable String sharedAs,
      List<ClaimWish.Constraint> constraints,
      ClaimWish.Request... requests) {
    return new ClaimWish(
        List.of(new ClaimWish.Claim("main", sharedAs, List.of(requests), constraints)));
  }

  /** With what the claims are sure to cost added to its request. */
  static PodSpec claiming(PodSpec pod, ClaimWish wish) {
    long sure =
        wish.claims().stream()
            .filter(claim -> claim.sharedAs() == null)
            .flatMap(claim -> claim.requests().stream())
            .mapToLong(request ->
                request.alternatives().stream()
                    .mapToInt(ask -> Math.max(1, ask.count()))
                    .min()
                    .orElse(0))
            .sum();
    Resources request = pod.shape().request().plus(new Resources(Map.of(GPUS, sure)));
    return with(pod, ShapeSpec.of(request).claiming(wish), pod.grant());
  }

  /** With its one claim allocated, or if there are no holdings, cleared. */
  static PodSpec allocated(PodSpec pod, List<DeviceHolding> holdings) {
    Allocation allocation =
        holdings.isEmpty()
            ? Allocation.NONE
            : new Allocation(holdings, new Resources(Map.of(GPUS, (long) holdings.size())), false);
    return with(pod, pod.shape(), Grant.NONE.with(List.of(allocation)));
  }

  private static PodSpec with(PodSpec pod, ShapeSpec shape, Grant grant) {
    return new PodSpec(
        pod.ref(),
        pod.labels(),
        shape,
        pod.node(),
        pod.phase(),
        pod.terminating(),
        pod.times(),
        pod.membership(),
        grant);
  }
}
