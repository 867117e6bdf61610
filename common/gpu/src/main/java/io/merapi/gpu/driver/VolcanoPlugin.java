package io.merapi.gpu.driver;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.kubelet.PodResources.Holding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what the kubelet remembers of Volcano's device plugin, for which memory and cores are
 * devices. While it takes them for such, it fails each new pod that asks for them.
 */
public final class VolcanoPlugin {
  private final KubeletCheckpoint checkpoint;
  private final Holdings holdings;

  /** Asks the kubelet which containers have which devices. */
  @FunctionalInterface
  public interface Holdings {
    List<Holding> list() throws IOException;
  }

  public VolcanoPlugin(Path kubeletDirectory, Holdings holdings) {
    checkpoint = new KubeletCheckpoint(kubeletDirectory);
    this.holdings = holdings;
  }

  /** Why the node cannot be served yet, if so. For one thread. */
  public Optional<String> hold(VgpuResources names) {
    Set<String> amounts = Set.of(names.memory(), names.cores());
    KubeletCheckpoint.Contents known = checkpoint.read();
    if (!Collections.disjoint(known.allocated(), amounts) && areHeld(amounts)) {
      return Optional.of(
          "pods still have shares from Volcano's device plugin: let them end, or drain the node");
    }
    if (!Collections.disjoint(known.registered(), amounts)) {
      return Optional.of(
          "the kubelet still knows Volcano's device plugin, until five minutes after that has left"
              + " the node");
    }
    return Optional.empty();
  }

  /**
   * The checkpoint goes on listing pods that have ended. Asking also makes the kubelet drop them.
   */
  private boolean areHeld(Set<String> amounts) {
    try {
      return holdings.list().stream().map(Holding::resource).anyMatch(amounts::contains);
    } catch (IOException _) {
      // With a device for each MiB, the answer can be too large to be received.
      return true;
    }
  }
}
