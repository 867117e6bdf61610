package io.merapi.colocation;

import io.merapi.api.Metadata;
import io.merapi.api.Selector;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.colocation.ColocationConfigurationSpec;
import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.Knob;
import io.merapi.colocation.cgroup.Wishes;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Kind;
import io.merapi.colocation.config.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose memory the kernel takes back first, by QoS levels and by ColocationConfigurations.
 */
final class MemoryControls {
  private record Rule(
      String namespace, Selector pods, ColocationConfigurationSpec.@Nullable MemoryQos ratios) {}

  private final Settings settings;
  private final List<Rule> rules = new ArrayList<>();

  /** The cgroup of all pods has the same files as that of each. */
  MemoryControls(
      Settings settings,
      List<ColocationConfiguration> configurations,
      Cgroup sample,
      Findings findings) {
    this.settings = settings;
    if (settings.has(Feature.MEMORY_QOS)) {
      surveyLevels(sample, findings);
    }
    if (settings.has(Feature.MEMORY_QOS_V2)) {
      configurations.stream()
          .sorted(
              Comparator.comparing((ColocationConfiguration each) ->
                      String.valueOf(each.getMetadata().getCreationTimestamp()))
                  .thenComparing(each -> each.getMetadata().getName())
                  .reversed())
          .forEach(each -> read(each, findings));
      surveyRatios(sample, findings);
    }
  }

  void wish(Resident resident, Cgroup pod, Wishes wishes) {
    if (settings.has(Feature.MEMORY_QOS)) {
      wishLevel(resident, pod, wishes);
    }
    rules.stream()
        .filter(rule ->
            rule.namespace.equals(resident.pod().getMetadata().getNamespace())
                && rule.pods.test(Metadata.labels(resident.pod())))
        .findFirst()
        .map(Rule::ratios)
        .ifPresent(ratios -> wishRatios(resident, pod, ratios, wishes));
  }

  private static void surveyLevels(Cgroup sample, Findings findings) {
    if (sample.has(Knob.MEMORY_LEVEL) || sample.has(Knob.MEMORY_SOFT_LIMIT)) {
      findings.works(Feature.MEMORY_QOS);
    } else if (sample.has(Knob.MEMORY_LOW)) {
      surveyProtection(Feature.MEMORY_QOS, sample, findings);
    } else {
      findings.cannotWork(
          Feature.MEMORY_QOS, "the kernel has neither memory.low nor memory.soft_limit_in_bytes");
    }
  }

  private void surveyRatios(Cgroup sample, Findings findings) {
    if (!sample.has(Knob.MEMORY_HIGH)) {
      findings.cannotWork(
          Feature.MEMORY_QOS_V2, "the kernel has no memory.high, which comes with cgroup v2");
    } else if (rules.stream()
        .map(Rule::ratios)
        .anyMatch(
            each -> each != null && ratio(each.lowRatio(), 0) + ratio(each.minRatio(), 0) > 0)) {
      surveyProtection(Feature.MEMORY_QOS_V2, sample, findings);
    } else {
      findings.works(Feature.MEMORY_QOS_V2);
    }
  }

  /** A cgroup is protected only as far as all above it are, and those are not ours to write. */
  private static void surveyProtection(Feature feature, Cgroup root, Findings findings) {
    if (root.read(Knob.MEMORY_LOW).orElse("0").equals("0")) {
      findings.worksInPart(
          feature,
          "%s has a memory.low of 0, which limits the protection of every pod in it"
              .formatted(root.name()));
    } else {
      findings.works(feature);
    }
  }

  private void read(ColocationConfiguration configuration, Findings findings) {
    try {
      if (configuration.getSpec().selector() == null) {
        throw new IllegalArgumentException("it has no selector");
      }
      ColocationConfigurationSpec.MemoryQos ratios = configuration.getSpec().memoryQos();
      if (ratios != null && ratio(ratios.highRatio(), 100) == 0) {
        findings.complain(
            configuration,
            "FieldIgnored",
            "a highRatio of 0 is ignored, as it would stop its pods");
      }
      Selector pods = Selector.of(configuration.getSpec().selector());
      pods.checkAsLabelSelector();
      rules.add(new Rule(configuration.getMetadata().getNamespace(), pods, ratios));
    } catch (IllegalArgumentException failure) {
      findings.complain(
          configuration, "FieldIgnored", "it selects no pod: " + failure.getMessage());
    }
  }

  private static void wishLevel(Resident resident, Cgroup pod, Wishes wishes) {
    if (pod.has(Knob.MEMORY_LEVEL)) {
      resident.allCgroups().stream()
          .filter(_ -> resident.isBatch())
          .forEach(each -> wishes.set(each, Knob.MEMORY_LEVEL, -1));
    } else if (pod.has(Knob.MEMORY_SOFT_LIMIT)) {
      if (resident.isBatch()) {
        wishes.set(pod, Knob.MEMORY_SOFT_LIMIT, 0);
      }
    } else if (!resident.isBatch()) {
      protect(resident, pod, Knob.MEMORY_LOW, 100, wishes);
    }
  }

  private static void wishRatios(
      Resident resident, Cgroup pod, ColocationConfigurationSpec.MemoryQos ratios, Wishes wishes) {
    int high = ratio(ratios.highRatio(), 100);
    for (Resident.Part part : resident.parts()) {
      long bound = part.bound(Kind.MEMORY);
      if (part.cgroup() != null && bound > 0 && high > 0 && high < 100) {
        wishes.set(part.cgroup(), Knob.MEMORY_HIGH, bound / 100 * high);
      }
    }
    protect(resident, pod, Knob.MEMORY_LOW, ratio(ratios.lowRatio(), 0), wishes);
    protect(resident, pod, Knob.MEMORY_MIN, ratio(ratios.minRatio(), 0), wishes);
  }

  private static void protect(
      Resident resident, Cgroup pod, Knob knob, int percentage, Wishes wishes) {
    long total = 0;
    for (Resident.Part part : resident.parts()) {
      long amount =
          (part.request("memory") + part.request(Kind.MEMORY.lentName())) * percentage / 100;
      if (part.cgroup() != null && amount > 0) {
        wishes.set(part.cgroup(), knob, amount);
        total += amount;
      }
    }
    if (total > 0) {
      wishes.set(pod, knob, total);
    }
  }

  private static int ratio(@Nullable Integer given, int usual) {
    return Objects.requireNonNullElse(given, usual);
  }
}
