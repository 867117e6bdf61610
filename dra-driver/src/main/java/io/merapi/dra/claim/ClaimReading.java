package io.merapi.dra.claim;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationConfiguration;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.dra.device.DraNames;
import io.merapi.dra.device.Use;
import io.merapi.kubelet.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads our part of a ResourceClaim, and refuses what we would not honour. */
final class ClaimReading {
  private static final Set<String> ENVELOPE = Set.of("apiVersion", "kind", "sharing");

  private ClaimReading() {}

  /** Throws {@link RefusedException}, with words for the claim's owner. */
  static Claim of(ResourceClaim claim, String node) {
    if (claim.getStatus() == null
        || claim.getStatus().getAllocation() == null
        || claim.getStatus().getAllocation().getDevices() == null) {
      throw new RefusedException("the claim is not allocated");
    }
    DeviceAllocationResult allocation = claim.getStatus().getAllocation().getDevices();
    List<DeviceRequestAllocationResult> ours =
        Absent.asEmpty(allocation.getResults()).stream()
            .filter(result -> result.getDriver().equals(DraNames.DRIVER))
            .toList();
    if (ours.isEmpty()) {
      throw new RefusedException("the claim has no device of " + DraNames.DRIVER);
    }
    Absent.asEmpty(allocation.getConfig()).stream()
        .filter(config -> ours.stream().anyMatch(result -> applies(config, result)))
        .forEach(ClaimReading::checkConfig);
    try {
      return new Claim(
          claim.getMetadata().getNamespace(),
          claim.getMetadata().getName(),
          claim.getMetadata().getUid(),
          ours.stream().map(result -> part(result, node)).toList());
    } catch (IllegalArgumentException invalid) {
      throw new RefusedException(String.valueOf(invalid.getMessage()));
    }
  }

  /** A scheduler without consumable capacity names no amounts, and gives the card to one claim. */
  private static Claim.Part part(DeviceRequestAllocationResult result, String node) {
    if (!result.getPool().equals(node)) {
      throw new RefusedException(
          "device %s is on node %s, not %s".formatted(result.getDevice(), result.getPool(), node));
    }
    boolean admin = Boolean.TRUE.equals(result.getAdminAccess());
    Map<String, Long> amounts = Quantities.amounts(admin ? null : result.getConsumedCapacity());
    Claim.Part part =
        new Claim.Part(
            mainRequest(result),
            result.getDevice(),
            admin,
            amounts.getOrDefault(DraNames.MEMORY, 0L),
            Math.clamp(amounts.getOrDefault(DraNames.CORES, 0L), -1, Integer.MAX_VALUE));
    if (admin && part.name().use() == Use.PARTITIONED) {
      throw new RefusedException(
          "adminAccess is not supported for MIG devices, which exist only for their own claims");
    }
    return part;
  }

  /** A result names its alternative after a slash, which containers know nothing of. */
  private static String mainRequest(DeviceRequestAllocationResult result) {
    return result.getRequest().replaceFirst("/.*", "");
  }

  private static boolean applies(
      DeviceAllocationConfiguration config, DeviceRequestAllocationResult result) {
    List<String> requests = Absent.asEmpty(config.getRequests());
    return config.getOpaque() != null
        && (requests.isEmpty()
            || requests.contains(result.getRequest())
            || requests.contains(mainRequest(result)));
  }

  /** NVIDIA's parameters count too: its classes select our devices, so they are meant for those. */
  private static void checkConfig(DeviceAllocationConfiguration config) {
    String driver = config.getOpaque().getDriver();
    boolean usual =
        config.getOpaque().getParameters() instanceof JsonNode parameters
            && asksForDefaults(parameters);
    if (driver.equals(DraNames.DRIVER) || (driver.equals(DraNames.NVIDIA) && !usual)) {
      throw new RefusedException(
          "the opaque parameters for %s in the %s are not supported: remove them, and for a share of a card ask the class vgpu.merapi.io for capacity"
              .formatted(driver, "FromClass".equals(config.getSource()) ? "DeviceClass" : "claim"));
    }
  }

  /** A card slices its time among processes anyway. */
  private static boolean asksForDefaults(JsonNode parameters) {
    JsonNode sharing = parameters.path("sharing");
    return parameters.path("kind").asString("").matches("GpuConfig|MigDeviceConfig")
        && ENVELOPE.containsAll(parameters.propertyNames())
        && sharing.path("strategy").asString("TimeSlicing").equals("TimeSlicing")
        && sharing.at("/timeSlicingConfig/interval").asString("Default").equals("Default");
  }
}
