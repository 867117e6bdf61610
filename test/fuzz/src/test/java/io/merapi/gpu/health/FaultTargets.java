package io.merapi.gpu.health;

import io.merapi.fuzz.Target;
import java.util.List;

/** A card's fault, as its daemon reads it back from the node. */
public final class FaultTargets {
  private FaultTargets() {}

  public static List<Target> all() {
    return List.of(
        Target.ofText(
            "stored-fault",
            text -> Fault.parse(text, "boot").xid(),
            "Xid 79 [fault 2, boot a1, 400 J]"));
  }
}
