package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.driver.NvidiaDraDriver;
import io.merapi.gpu.driver.NvidiaPlugin;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kubelet.PodResources;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Finds the cards that another daemon offers, or that pods still have from one. */
public final class Ownership {
  private final String mode;
  private final Path cdiFolder;
  private final PodResources kubelet;
  private final BooleanSupplier nvidiaSlices;

  /**
   * For the daemon of one {@link GpuMode}.
   *
   * @param nvidiaSlices whether NVIDIA's DRA driver has ResourceSlices for the node
   */
  public Ownership(
      String mode, Path cdiFolder, PodResources kubelet, BooleanSupplier nvidiaSlices) {
    this.mode = mode;
    this.cdiFolder = cdiFolder;
    this.kubelet = kubelet;
    this.nvidiaSlices = nvidiaSlices;
  }

  /** Why the node is not for the daemon of this mode, if so. */
  static Optional<String> labelProblem(Node node, String mode) {
    String label = Metadata.labels(node).get(GpuMode.LABEL);
    if (mode.equals(Objects.requireNonNullElse(label, GpuMode.VGPU))) {
      return Optional.empty();
    }
    return Optional.of(
        "this daemon serves nodes whose label %s is %s, and here it is %s"
            .formatted(GpuMode.LABEL, mode, label == null ? "absent" : '"' + label + '"'));
  }

  Optional<String> problem(Node node) {
    return labelProblem(node, mode);
  }

  /**
   * Why each card that is another's cannot be offered, by UUID.
   *
   * @param pods those on the node that have not ended
   */
  Map<String, String> taken(Node node, List<Pod> pods, List<Gpu> cards) {
    Map<String, String> taken = new TreeMap<>();
    for (Share share : pods.stream().flatMap(Ownership::sharesOf).toList()) {
      String theirs = share.cut() == null ? GpuMode.VGPU : GpuMode.MIG;
      if (!theirs.equals(mode)) {
        taken.put(share.card(), heldIn(theirs));
      }
    }
    if (!mode.equals(GpuMode.DRA)) {
      new ClaimedCards(cdiFolder)
          .heldBy(pods)
          .forEach(card -> taken.put(card, heldIn(GpuMode.DRA)));
    }
    nvidiaDriver(pods).ifPresent(reason -> cards.forEach(card -> taken.put(card.uuid(), reason)));
    taken.putAll(NvidiaPlugin.claims(node, pods, cards, kubelet));
    taken.keySet().retainAll(cards.stream().map(Gpu::uuid).toList());
    return taken;
  }

  private Optional<String> nvidiaDriver(List<Pod> pods) {
    if (nvidiaSlices.getAsBoolean()) {
      return Optional.of("NVIDIA's DRA driver offers it, and a card can have only one daemon");
    }
    boolean anyClaim = pods.stream().flatMap(ClaimedCards::claimsOf).findAny().isPresent();
    return anyClaim && NvidiaDraDriver.hasPreparedClaims(cdiFolder)
        ? Optional.of(
            "pods may still have it from NVIDIA's DRA driver, whose CDI specs of claims are in "
                + cdiFolder)
        : Optional.empty();
  }

  private static String heldIn(String mode) {
    return "pods of the mode " + mode + " still have it";
  }

  private static Stream<Share> sharesOf(Pod pod) {
    try {
      return Grants.parse(Metadata.annotation(pod, VgpuNames.GRANTS).orElse("")).stream()
          .flatMap(List::stream);
    } catch (IllegalArgumentException _) {
      return Stream.empty(); // No daemon serves a garbled grant.
    }
  }
}
