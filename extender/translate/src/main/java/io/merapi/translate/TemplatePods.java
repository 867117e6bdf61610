package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.merapi.api.Names;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's pod as the API server would store it, as far as that bears on where it fits. Where
 * that cannot be known, the pod is the easier to place, since a job that is wrongly held back has
 * no real pods to put that right.
 */
public final class TemplatePods {
  private TemplatePods() {}

  /** Its name lacks the index. A template that the API server would refuse may make this throw. */
  public static Pod of(Job job, TaskSpec task, String taskName, String group, VgpuResources vgpu) {
    PodTemplateSpec template = task.podTemplate();
    Pod pod = new Pod();
    pod.setMetadata(metadataOf(job, task, taskName, group, template.getMetadata()));
    PodSpec spec = template.getSpec();
    pod.setSpec(spec);
    if (spec.getSchedulerName() == null || spec.getSchedulerName().isEmpty()) {
      spec.setSchedulerName(job.getSpec().schedulerName());
    }
    List<Toleration> tolerations = new ArrayList<>(Absent.asEmpty(spec.getTolerations()));
    applyDefaults(spec, vgpu);
    // The admission plugin ExtendedResourceToleration adds these, and a RuntimeClass may add any.
    PodRequests.of(pod).keySet().stream()
        .filter(Resources::isExtended)
        .forEach(resource -> tolerations.add(tolerationOf(resource)));
    if (spec.getRuntimeClassName() != null) {
      tolerations.add(tolerationOf(""));
    }
    spec.setTolerations(tolerations);
    // Some volume claims are made only for a pod, and only a pod's gates are lifted.
    spec.setVolumes(List.of());

    spec.setSchedulingGates(List.of());
    dropRulesOnOwnLabels(spec);
    return pod;
  }

  /** Fills in what the API server and our webhook would, such as requests from limits. */
  public static void applyDefaults(PodSpec spec, VgpuResources vgpu) {
    Stream.of(spec.getInitContainers(), spec.getContainers())
        .flatMap(containers -> Absent.asEmpty(containers).stream())
        .forEach(container -> applyDefaults(container, spec, vgpu));
  }

  private static ObjectMeta metadataOf(
      Job job, TaskSpec task, String taskName, String group, ObjectMeta template) {
    String jobName = job.getMetadata().getName();
    Map<String, String> labels = new HashMap<>(Absent.asEmpty(template.getLabels()));
    labels.put(JobNames.JOB_NAME, jobName);
    labels.put(JobNames.JOB_NAMESPACE, job.getMetadata().getNamespace());
    labels.put(JobNames.QUEUE_NAME, job.getSpec().queue());
    labels.put(Names.TASK_SPEC, taskName);
    Map<String, String> annotations = new HashMap<>(Absent.asEmpty(template.getAnnotations()));
    annotations.put(Names.GROUP_NAME, group);
    annotations.put(Names.TASK_SPEC, taskName);
    annotations.remove(Names.AUTOMATIC_GROUP);
    if (task.topologyPolicy() != null) {
      annotations.put(JobNames.NUMA_POLICY, task.topologyPolicy().text());
    }
    ObjectMeta metadata = new ObjectMeta();
    metadata.setName(jobName + "-" + taskName);
    metadata.setUid(job.getMetadata().getUid() + "-" + taskName);
    metadata.setNamespace(job.getMetadata().getNamespace());
    metadata.setLabels(Map.copyOf(labels));
    metadata.setAnnotations(Map.copyOf(annotations));
    return metadata;
  }

  private static void applyDefaults(Container container, PodSpec spec, VgpuResources vgpu) {
    if (Boolean.TRUE.equals(spec.getHostNetwork())) {
      Absent.asEmpty(container.getPorts())
          .forEach(port -> port.setHostPort(port.getContainerPort()));
    }
    ResourceRequirements resources = container.getResources();
    if (resources == null) {
      return;
    }
    Map<String, Quantity> limits = new HashMap<>(Absent.asEmpty(resources.getLimits()));
    if (VgpuRequest.of(container, vgpu).filter(request -> request.cards() == 0).isPresent()) {
      limits.put(vgpu.number(), new Quantity("1"));
    }
    Map<String, Quantity> requests = new HashMap<>(limits);
    requests.putAll(Absent.asEmpty(resources.getRequests()));
    if (Stream.of(limits, requests)
        .flatMap(list -> Quantities.amounts(list).values().stream())
        .anyMatch(amount -> amount < 0)) {
      throw new IllegalArgumentException(
          "container %s has a negative amount".formatted(container.getName()));
    }
    resources.setLimits(limits);
    resources.setRequests(requests);
  }

  /** Those that go by the values of a pod's own labels, which may differ for each pod. */
  private static void dropRulesOnOwnLabels(PodSpec spec) {
    spec.setTopologySpreadConstraints(
        Absent.asEmpty(spec.getTopologySpreadConstraints()).stream()
            .filter(constraint -> Absent.asEmpty(constraint.getMatchLabelKeys()).isEmpty())
            .toList());
    Affinity affinity = Objects.requireNonNullElseGet(spec.getAffinity(), Affinity::new);
    var near = affinity.getPodAffinity();
    if (near != null) {
      near.setRequiredDuringSchedulingIgnoredDuringExecution(
          plainAmong(near.getRequiredDuringSchedulingIgnoredDuringExecution()));
    }
    var apart = affinity.getPodAntiAffinity();
    if (apart != null) {
      apart.setRequiredDuringSchedulingIgnoredDuringExecution(
          plainAmong(apart.getRequiredDuringSchedulingIgnoredDuringExecution()));
    }
  }

  private static List<PodAffinityTerm> plainAmong(@Nullable List<PodAffinityTerm> terms) {
    return Absent.asEmpty(terms).stream()
        .filter(term ->
            Absent.asEmpty(term.getMatchLabelKeys()).isEmpty()
                && Absent.asEmpty(term.getMismatchLabelKeys()).isEmpty())
        .toList();
  }

  private static Toleration tolerationOf(String key) {
    Toleration toleration = new Toleration();
    toleration.setKey(key);
    toleration.setOperator("Exists");
    return toleration;
  }
}
