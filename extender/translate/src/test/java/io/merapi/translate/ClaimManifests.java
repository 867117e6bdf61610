package io.merapi.translate;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.merapi.translate.claim.ClaimStatuses;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Objects of the driver acme.io, whose class "cards" has all of its devices. */
final class ClaimManifests {
  static final String ONE_CARD = "requests: [{name: card, exactly: {deviceClassName: cards}}]";

  private ClaimManifests() {}

  static DeviceClass cards() {
    return deviceClass("cards", "device.driver == 'acme.io'");
  }

  static DeviceClass deviceClass(String name, String expression) {
    return Manifests.of(DeviceClass.class, name, "", "spec: {%s}".formatted(selecting(expression)));
  }

  static String selecting(String expression) {
    return "selectors: [{cel: {expression: \"%s\"}}]".formatted(expression);
  }

  /** The whole pool of a node. */
  static ResourceSlice devicesOn(String node, String devices) {
    return slice(
        node, "nodeName: %s, pool: {name: %s}, devices: [%s]".formatted(node, node, devices));
  }

  static ResourceSlice slice(String name, String spec) {
    return Manifests.of(
        ResourceSlice.class, name, "", "spec: {driver: acme.io, %s}".formatted(spec));
  }

  /** The pod "waiting" owns it. */
  static ResourceClaim claim(String name, String devices) {
    return Manifests.of(
        ResourceClaim.class,
        name,
        "namespace: team, ownerReferences: [{uid: uid-waiting, controller: true}]",
        "spec: {devices: {%s}}".formatted(devices));
  }

  /** As kube-scheduler leaves it, with devices of node a. */
  static ResourceClaim allocated(
      String name, String devices, String reservedFor, String... results) {
    return Manifests.of(
        ResourceClaim.class,
        name,
        "namespace: team, ownerReferences: [{uid: uid-waiting, controller: true}], finalizers: [%s]"
            .formatted(ClaimStatuses.FINALIZER),
        """
        spec: {devices: {%s}}, status: {reservedFor: [%s], allocation: {devices: {results: [%s]},
          nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}
        """
            .formatted(
                devices,
                reservedFor,
                Stream.of(results)
                    .map("{driver: acme.io, pool: a, %s}"::formatted)
                    .collect(Collectors.joining(", "))));
  }

  static ResourceClaimTemplate template(String name, String devices) {
    return Manifests.of(
        ResourceClaimTemplate.class,
        name,
        "namespace: team",
        "spec: {spec: {devices: {%s}}}".formatted(devices));
  }
}
