package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.fuzz.Target;
import java.util.List;

/** The annotation that asks for MIG mode. */
public final class MigWishTargets {
  private MigWishTargets() {}

  public static List<Target> all() {
    return List.of(Target.ofText("mig-mode", MigWishTargets::read, "on", "on, 0=off"));
  }

  private static void read(String text) {
    var node = new NodeBuilder().withNewMetadata().addToAnnotations(MigModes.ANNOTATION, text);
    MigWishes.of(node.endMetadata().build(), List.of());
  }
}
