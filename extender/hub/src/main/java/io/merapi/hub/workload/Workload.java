package io.merapi.hub.workload;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.training.HyperJob;
import io.merapi.kube.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Job or a HyperJob. One with faults has no templates, and is sent nowhere.
 *
 * @param parts all but those of the templates that are split by the members' room
 */
public record Workload(
    HasMetadata object,
    SequencedMap<String, Template> templates,
    List<Part> parts,
    @Nullable Integer minAvailable,
    int maxDomains,
    @Nullable Ranks ranks,
    List<Fault> faults) {
  private static final Set<String> NOT_COPIED =
      Set.of(
          "kubectl.kubernetes.io/last-applied-configuration",
          HubNames.HELD_UNTIL,
          HubNames.DISPATCH,
          HubNames.HUB);

  public static Workload of(Job job, String schedulerName) {
    List<String> clusters =
        Stream.of(Metadata.annotation(job, HubNames.CLUSTERS).orElse("").split("[,\\s]+", -1))
            .filter(name -> !name.isEmpty())
            .toList();
    try {
      Template template = Template.of("", job.getSpec(), clusters, schedulerName);
      Part part = Part.waiting(job.getMetadata().getName(), "", template.replicas());
      return new Workload(
          job, new LinkedHashMap<>(Map.of("", template)), List.of(part), null, 1, null, List.of());
    } catch (IllegalArgumentException unreadable) {
      return faulty(job, List.of(new Fault("spec.tasks", Failures.describe(unreadable))));
    }
  }

  static Workload faulty(HasMetadata object, List<Fault> faults) {
    return new Workload(object, new LinkedHashMap<>(), List.of(), null, 1, null, faults);
  }

  /** The same, for a later version of its object that means the same. */
  public Workload of(HasMetadata later) {
    return new Workload(later, templates, parts, minAvailable, maxDomains, ranks, faults);
  }

  /** It has not ended, and has not been stopped. */
  public boolean isActive() {
    return object instanceof Job job
        ? job.getStatus().phase().isActive()
        : !((HyperJob) object).getStatus().hasEnded();
  }

  public boolean isElastic() {
    return templates.values().stream().anyMatch(Template::isElastic);
  }

  public Key key() {
    return Key.of(object);
  }

  public String faultsInWords() {
    return faults.stream().map(Fault::toString).collect(Collectors.joining("; "));
  }

  /** Its queue and priority are those of all its templates. */
  public JobSpec firstSpec() {
    return templates.isEmpty() ? JobSpec.EMPTY : templates.firstEntry().getValue().spec();
  }

  public List<Template> autoTemplates() {
    return templates.values().stream().filter(Template::isAuto).toList();
  }

  /** False if its spec has been changed since the part was made, past admission. */
  public boolean canMake(Part part) {
    return templates.containsKey(part.replicatedJob());
  }

  public Template templateOf(Part part) {
    return Objects.requireNonNull(templates.get(part.replicatedJob()));
  }

  /** Of so many parts, how many must run, and succeed. */
  public int minimumOf(int count) {
    return minAvailable == null ? count : Math.min(minAvailable, count);
  }

  /** A world size counts on every rank, and the parts of an auto split are one job. */
  public boolean startsWhole() {
    return ranks != null || !autoTemplates().isEmpty();
  }

  /** The part whose member the others have been told, and without which they cannot go on. */
  public Optional<Part> anchorAmong(List<Part> all) {
    return ranks != null && ranks.namesTheCluster() ? ranks.leaderAmong(all) : Optional.empty();
  }

  /** One of the parts of a template that is split. */
  public Part cut(Template template, int index, int units) {
    return Part.waiting(
        partName(object, template.name(), index),
        template.name(),
        Objects.requireNonNull(template.split()).replicasOf(units, index == 0));
  }

  /** Those that it has if nothing is split by room. */
  public List<Part> partsIfUncut() {
    return Stream.concat(
            parts.stream(),
            autoTemplates().stream()
                .map(
                    template -> cut(template, 0, Objects.requireNonNull(template.split()).units())))
        .toList();
  }

  /** The Job that a part is, among all. */
  public Job jobOf(Part part, List<Part> all) {
    Template template = templateOf(part);
    Map<String, List<String>> plugins = template.spec().plugins();
    if (ranks != null) {
      plugins = ranks.pluginsOf(part, all, object.getMetadata().getNamespace(), plugins);
    }
    return job(part, template.specOf(part.replicas(), plugins), _ -> true);
  }

  /** As much of that as bears on where it fits. */
  public Job outlineOf(Part part) {
    return job(
        part,
        templateOf(part).outlineOf(part.replicas()),
        name -> name.contains("volcano.sh/") || name.startsWith("merapi.io/"));
  }

  static String partName(HasMetadata object, String replicatedJob, int index) {
    return "%s-%s-%d".formatted(object.getMetadata().getName(), replicatedJob, index);
  }

  private Job job(Part part, JobSpec spec, Predicate<String> keepsAnnotation) {
    Map<String, String> labels = new TreeMap<>(Metadata.labels(object));
    labels.keySet().removeAll(NOT_COPIED);
    if (object instanceof HyperJob) {
      labels.put(HyperJob.NAME, object.getMetadata().getName());
      labels.put(HyperJob.REPLICATED_JOB, part.replicatedJob());
    }
    Map<String, String> annotations = new TreeMap<>(Metadata.annotations(object));
    annotations.keySet().removeIf(keepsAnnotation.negate().or(NOT_COPIED::contains));
    Job job = new Job();
    job.getMetadata().setNamespace(object.getMetadata().getNamespace());
    job.getMetadata().setName(part.name());
    job.getMetadata().setLabels(labels);
    job.getMetadata().setAnnotations(annotations);
    job.setSpec(spec);
    return job;
  }
}
