package io.merapi.hub.workload;

import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.hub.Part;
import io.merapi.api.schema.Absent;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobSpec;
import io.merapi.api.training.HyperJobSpec.ReplicatedJob;
import io.merapi.controllers.admission.HubRules;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.Failures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a HyperJob's parts, and what is wrong with it as a whole. */
public final class HyperJobReading {
  /** A Dispatch lists them all, and must stay well below the size of an object. */
  private static final int MOST_PARTS = 256;

  private static final String USUAL_ACCELERATOR = "nvidia.com/gpu";
  private static final String PLUGIN_PATH = "spec.plugins." + Ranks.PLUGIN;
  private static final List<String> FRAMEWORKS = List.of("mpi", "pytorch", "ray", "tensorflow");

  private final HyperJob job;
  private final HyperJobSpec spec;
  private final SequencedMap<String, Template> templates = new LinkedHashMap<>();
  private final List<Part> parts = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private final List<Fault> warnings = new ArrayList<>();
  private final Workload workload;

  public HyperJobReading(HyperJob job, String schedulerName, boolean isUnderKarmada) {
    this.job = job;
    spec = job.getSpec();
    if (spec.replicatedJobs().isEmpty()) {
      faults.add(new Fault("spec.replicatedJobs", "is required"));
    }
    for (int index = 0; index < spec.replicatedJobs().size(); index++) {
      read(
          "spec.replicatedJobs[%d]".formatted(index),
          spec.replicatedJobs().get(index),
          schedulerName);
    }
    Workload sound =
        new Workload(
            job,
            templates,
            parts,
            spec.minAvailable(),
            Objects.requireNonNullElse(spec.maxDomains(), Integer.MAX_VALUE),
            readPlugins(),
            List.of());
    if (faults.isEmpty()) {
      checkTheWhole(sound);
    }
    if (isUnderKarmada && faults.isEmpty()) {
      checkForKarmada(sound);
    }
    workload = faults.isEmpty() ? sound : Workload.faulty(job, faults);
  }

  public Workload workload() {
    return workload;
  }

  public HubRules.Outline outline() {
    List<Part> all = new ArrayList<>(workload.partsIfUncut());
    workload.autoTemplates().forEach(template -> all.add(workload.cut(template, 1, 1)));
    all.replaceAll(part -> part.foundIn("member"));
    // The first part has the head of a split, and the last the longest name.
    List<List<Job>> samples =
        workload.templates().keySet().stream()
            .map(name -> all.stream().filter(part -> part.replicatedJob().equals(name)).toList())
            .map(own ->
                Stream.of(own.getFirst(), own.getLast())
                    .distinct()
                    .map(part -> workload.jobOf(part, all))
                    .toList())
            .toList();
    return new HubRules.Outline(faults, warnings, samples);
  }

  private void read(String path, ReplicatedJob replicated, String schedulerName) {
    if (!replicated.name().matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?")
        || templates.containsKey(replicated.name())) {
      faults.add(
          new Fault(
              path + ".name", "must be its own, of lower-case letters, digits and inner hyphens"));
      return;
    }
    if (replicated.replicas() < 1 || replicated.replicas() > MOST_PARTS) {
      faults.add(new Fault(path + ".replicas", "must be from 1 to " + MOST_PARTS));
      return;
    }
    String place = path + ".templateSpec";
    try {
      Template template =
          Template.of(
              replicated.name(),
              replicated.templateSpec(),
              replicated.clusterNames(),
              schedulerName);
      checkTemplate(place, replicated, template.spec());
      place = path + ".splitPolicy";
      HyperJobSpec.SplitPolicy policy = replicated.splitPolicy();
      if (policy == null) {
        add(template, Collections.nCopies(replicated.replicas(), template.replicas()));
      } else {
        split(template, policy, replicated.replicas());
      }
    } catch (IllegalArgumentException unusable) {
      faults.add(new Fault(place, Failures.describe(unusable)));
    }
  }

  private void checkTemplate(String path, ReplicatedJob replicated, JobSpec defaulted) {
    JobSpec first = templates.isEmpty() ? defaulted : templates.firstEntry().getValue().spec();
    if (!first.queue().equals(defaulted.queue())
        || !Objects.equals(first.priorityClassName(), defaulted.priorityClassName())) {
      faults.add(
          new Fault(
              path, "the parts take one turn, so all need the same queue and priorityClassName"));
    }
    if (defaulted.ttlSecondsAfterFinished() != null) {
      warnings.add(
          new Fault(
              path + ".ttlSecondsAfterFinished", "has no effect: a part goes with its HyperJob"));
    }
    if (replicated.splitPolicy() != null
        && (defaulted.minAvailable() < defaulted.replicas() || defaulted.minSuccess() != null)) {
      warnings.add(
          new Fault(
              path,
              "minAvailable and minSuccess have no effect: a part of a split needs all its pods"));
    }
    if (spec.plugins().containsKey(Ranks.PLUGIN) && defaulted.plugins().containsKey(Ranks.PLUGIN)) {
      faults.add(
          new Fault(
              path + ".plugins",
              "pytorch would number each part from 0: leave it to the HyperJob's plugin"));
    } else if (replicated.splitPolicy() != null) {
      FRAMEWORKS.stream()
          .filter(defaulted.plugins()::containsKey)
          .forEach(name ->
              faults.add(
                  new Fault(
                      path + ".plugins",
                      "%s would see only one part of the split: use %s, which spans them"
                          .formatted(name, PLUGIN_PATH))));
    }
  }

  private void split(Template template, HyperJobSpec.SplitPolicy policy, int replicas) {
    String accelerator = Objects.requireNonNullElse(policy.acceleratorType(), USUAL_ACCELERATOR);
    Resources ofOne = Charges.of(template.replicas(), template.estimates());
    long written = Charges.times(ofOne, replicas).of(accelerator);
    long given = policy.accelerators() == null ? written : policy.accelerators();
    if (policy.mode() == HyperJobSpec.Mode.AUTO) {
      add(template.splitBy(Split.of(template, accelerator, given), true), List.of());
      return;
    }
    boolean isSizeOfAPart = given < ofOne.of(accelerator);
    Split split = Split.of(template, accelerator, isSizeOfAPart ? written : given);
    int count = isSizeOfAPart ? split.partsOfAtMost(given) : replicas;
    if (count > MOST_PARTS) {
      throw new IllegalArgumentException(
          "it makes %d parts, and %d is the most".formatted(count, MOST_PARTS));
    }
    List<Integer> units = split.deal(count);
    add(
        template.splitBy(split, false),
        IntStream.range(0, count)
            .mapToObj(index -> split.replicasOf(units.get(index), index == 0))
            .toList());
  }

  private void add(Template template, List<Map<String, Integer>> sizes) {
    templates.put(template.name(), template);
    for (int index = 0; index < sizes.size(); index++) {
      parts.add(
          Part.waiting(
              Workload.partName(job, template.name(), index), template.name(), sizes.get(index)));
    }
  }

  private @Nullable Ranks readPlugins() {
    spec.plugins().keySet().stream()
        .filter(name -> !name.equals(Ranks.PLUGIN))
        .forEach(name ->
            faults.add(
                new Fault(
                    "spec.plugins." + name, "is unknown: a HyperJob has only " + Ranks.PLUGIN)));
    try {
      return spec.plugins().containsKey(Ranks.PLUGIN)
          ? Ranks.parse(Absent.asEmpty(spec.plugins().get(Ranks.PLUGIN)))
          : null;
    } catch (IllegalArgumentException unusable) {
      faults.add(new Fault(PLUGIN_PATH, Failures.describe(unusable)));
      return null;
    }
  }

  private void checkTheWhole(Workload sound) {
    if (parts.size() > MOST_PARTS) {
      faults.add(
          new Fault(
              "spec.replicatedJobs",
              "they make %d parts, and %d is the most".formatted(parts.size(), MOST_PARTS)));
    }
    if (sound.maxDomains() < 1) {
      faults.add(new Fault("spec.maxDomains", "must be at least 1"));
    }
    Integer minimum = spec.minAvailable();
    boolean hasAuto = !sound.autoTemplates().isEmpty();
    if (minimum != null && (minimum < 1 || (!hasAuto && minimum > parts.size()))) {
      faults.add(
          new Fault(
              "spec.minAvailable",
              "must be from 1 to the number of parts" + (hasAuto ? "" : ", " + parts.size())));
    } else if (minimum != null && sound.startsWhole() && (hasAuto || minimum < parts.size())) {
      warnings.add(
          new Fault(
              "spec.minAvailable",
              "with pytorch or an auto split all parts start together; this only says how many must last"));
    }
    Ranks ranks = sound.ranks();
    if (ranks != null && ranks.leaderAmong(sound.partsIfUncut()).isEmpty()) {
      faults.add(
          new Fault(
              PLUGIN_PATH,
              "no task is named %s or %s: name yours with --master and --worker"
                  .formatted(ranks.master(), ranks.worker())));
    }
  }

  /** There Karmada chooses the clusters, for each part alone. */
  private void checkForKarmada(Workload sound) {
    if (!sound.autoTemplates().isEmpty()) {
      faults.add(new Fault("spec.replicatedJobs", "an auto split is not supported under Karmada"));
    }
    if (sound.maxDomains() < parts.size()) {
      warnings.add(
          new Fault("spec.maxDomains", "is not supported under Karmada, and has no effect"));
    }
    if (sound.anchorAmong(parts).isPresent()) {
      faults.add(new Fault(PLUGIN_PATH, "{cluster} is not supported under Karmada"));
    }
  }
}
