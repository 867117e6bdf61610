package io.merapi.colocation;

import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.Knob;
import io.merapi.colocation.cgroup.Wishes;
import io.merapi.colocation.config.Kind;
import java.util.List;

/** Holds pods to what they have borrowed, of which the kubelet knows nothing. */
final class Holds {
  /** The kernel counts memory in batches, and so a little late. */
  private static final long SLACK = 8 << 20;

  private Holds() {}

  /** The pod's own cgroup is there first, so that a container is bound from its start. */
  static void wish(Resident resident, Cgroup pod, Wishes wishes) {
    for (Kind kind : Kind.values()) {
      List<Resident.Part> borrowers =
          resident.parts().stream().filter(part -> isOursToHold(part, kind)).toList();
      for (Resident.Part part : borrowers) {
        if (part.cgroup() != null) {
          hold(part.cgroup(), kind, part.bound(kind), wishes);
        }
      }
      if (!borrowers.isEmpty() && resident.ownLimit(kind) == 0 && resident.bound(kind) > 0) {
        hold(pod, kind, resident.bound(kind), wishes);
      }
    }
  }

  /** Version 1 refuses a limit that is below what a container has already taken. */
  static boolean isOverdrawn(Resident resident) {
    return resident.parts().stream()
        .filter(part -> isOursToHold(part, Kind.MEMORY))
        .anyMatch(part ->
            part.cgroup() != null && part.cgroup().workingSet() > part.bound(Kind.MEMORY) + SLACK);
  }

  /** A container with an ordinary limit is the kubelet's to hold. */
  private static boolean isOursToHold(Resident.Part part, Kind kind) {
    return part.loan(kind) > 0 && part.limit(kind.word()) == 0;
  }

  private static void hold(Cgroup cgroup, Kind kind, long amount, Wishes wishes) {
    if (kind == Kind.CPU) {
      wishes.set(cgroup, Knob.CPU_QUOTA, cgroup.quotaFor(amount));
    } else {
      wishes.set(cgroup, Knob.MEMORY_LIMIT, amount);
    }
  }
}
