package io.merapi.colocation;

import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.Tuner;
import io.merapi.colocation.cgroup.Wishes;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings every pod's cgroups to what the settings ask. One pod's trouble stops no other. */
final class Tending {
  private final Map<String, Tuner> tuners = new HashMap<>();

  void tend(
      List<Resident> residents,
      Settings settings,
      Throttle throttle,
      MemoryControls memory,
      Findings findings) {
    tuners.keySet().retainAll(residents.stream().map(Resident::uid).collect(Collectors.toSet()));
    long totalWeight =
        residents.stream().filter(Resident::isBatch).mapToLong(Throttle::weightOf).sum();
    for (Resident resident : residents) {
      Cgroup pod = resident.cgroup();
      if (pod == null) {
        continue;
      }
      Wishes wishes = new Wishes();
      Holds.wish(resident, pod, wishes);
      if (settings.has(Feature.CPU_QOS)) {
        CpuControls.wishPriority(resident, pod, wishes);
      }
      if (resident.isBatch()) {
        throttle.wish(resident, pod, totalWeight, wishes);
      }
      if (settings.has(Feature.CPU_BURST)) {
        CpuControls.wishBurst(resident, pod, wishes, findings);
      }
      memory.wish(resident, pod, wishes);
      Tuner tuner = tuners.computeIfAbsent(resident.uid(), _ -> new Tuner());
      tuner
          .apply(resident.allCgroups(), wishes)
          .forEach(refusal -> findings.complain(resident.pod(), "QosNotApplied", refusal));
      if (tuner.isForgetful()) {
        findings.note(
            "the kernel keeps no attributes on cgroups, so only this process can restore what it has changed");
      }
    }
  }
}
