package io.merapi.colocation;

import io.merapi.api.Metadata;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.api.colocation.QosLevel;
import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.Knob;
import io.merapi.colocation.cgroup.Wishes;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Flags;
import io.merapi.colocation.config.Settings;

/** CPU priority and burst. */
final class CpuControls {
  private CpuControls() {}

  /** The cgroup of all pods has the same files as that of each. */
  static void survey(Settings settings, Cgroup sample, Findings findings) {
    if (settings.has(Feature.CPU_QOS)) {
      if (sample.has(Knob.CPU_LEVEL) || sample.has(Knob.CPU_IDLE)) {
        findings.works(Feature.CPU_QOS);
      } else {
        findings.worksInPart(
            Feature.CPU_QOS, "the kernel has no cpu.idle, so batch pods only get the least weight");
      }
    }
    requireKnob(settings, Feature.CPU_BURST, Knob.CPU_BURST, sample, findings);
    requireKnob(settings, Feature.CPU_THROTTLING, Knob.CPU_QUOTA, sample, findings);
  }

  static void wishPriority(Resident resident, Cgroup pod, Wishes wishes) {
    if (pod.has(Knob.CPU_LEVEL)) {
      QosLevel.of(resident.pod())
          .ifPresent(level ->
              resident
                  .allCgroups()
                  .forEach(each -> wishes.set(each, Knob.CPU_LEVEL, numberOf(level))));
    } else if (resident.isBatch() && pod.has(Knob.CPU_IDLE)) {
      wishes.set(pod, Knob.CPU_IDLE, 1);
    } else if (resident.isBatch()) {
      wishes.set(pod, Knob.CPU_WEIGHT, pod.isVersion2() ? 1 : 2);
    }
  }

  /** Call once the quotas have been wished for, as no burst may exceed its quota. */
  static void wishBurst(Resident resident, Cgroup pod, Wishes wishes, Findings findings) {
    String wanted = Metadata.annotation(resident.pod(), ColocationNames.BURST).orElse("false");
    String time =
        Metadata.annotation(resident.pod(), ColocationNames.BURST_TIME).orElse("0").strip();
    if (Flags.parse(wanted).isEmpty() || !time.matches("\\d{1,12}")) {
      findings.complain(
          resident.pod(),
          "FieldIgnored",
          "the pod gets no burst: %s must be true or false, and %s a number of microseconds"
              .formatted(ColocationNames.BURST, ColocationNames.BURST_TIME));
    } else if (Flags.parse(wanted).orElseThrow()) {
      long most = Long.parseLong(time) == 0 ? Long.MAX_VALUE : Long.parseLong(time);
      long total = 0;
      for (Resident.Part part : resident.parts()) {
        Cgroup container = part.cgroup();
        if (container != null) {
          total += allowBurst(container, Math.min(most, quotaDueTo(part, container)), wishes);
        }
      }
      var _ = allowBurst(pod, total, wishes);
    }
  }

  /** The kubelet cannot lower a quota in a resize until the burst has come down. */
  private static long quotaDueTo(Resident.Part part, Cgroup container) {
    return part.limit("cpu") == 0
        ? Long.MAX_VALUE
        : Cgroup.microsecondsIn(container.quotaFor(part.limit("cpu"))).orElseThrow();
  }

  private static long allowBurst(Cgroup cgroup, long most, Wishes wishes) {
    long burst =
        wishes
            .expected(cgroup, Knob.CPU_QUOTA)
            .flatMap(Cgroup::microsecondsIn)
            .map(quota -> Math.min(quota, most))
            .orElse(0L);
    if (burst > 0) {
      wishes.set(cgroup, Knob.CPU_BURST, burst);
    }
    return burst;
  }

  private static int numberOf(QosLevel level) {
    return switch (level) {
      case LC, HLS -> 2;
      case LS -> 1;
      case BE -> -1;
    };
  }

  private static void requireKnob(
      Settings settings, Feature feature, Knob knob, Cgroup sample, Findings findings) {
    if (settings.has(feature) && sample.has(knob)) {
      findings.works(feature);
    } else if (settings.has(feature)) {
      findings.cannotWork(feature, "the kernel has no " + sample.nameOf(knob));
    }
  }
}
