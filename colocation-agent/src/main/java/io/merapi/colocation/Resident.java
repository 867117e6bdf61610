package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.Metadata;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.colocation.QosLevel;
import io.merapi.api.schema.Absent;
import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.PodCgroups;
import io.merapi.colocation.config.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod on the node.
 *
 * @param cgroup null until the kubelet has made it
 * @param children the cgroups in it, that of its sandbox too
 * @param parts its containers, the init containers too
 */
record Resident(Pod pod, @Nullable Cgroup cgroup, List<Cgroup> children, List<Part> parts) {
  /** A container, whose cgroup is null until its status names it. */
  record Part(
      @Nullable ResourceRequirements resources,
      @Nullable Cgroup cgroup,
      boolean runsBeforeTheRest) {
    /** Zero where there is none, as for the limit. */
    long request(String resource) {
      return amountIn(resources == null ? null : resources.getRequests(), resource);
    }

    long limit(String resource) {
      return amountIn(resources == null ? null : resources.getLimits(), resource);
    }

    /** The most that it may use of what is lent, or zero. */
    long loan(Kind kind) {
      return Math.max(limit(kind.lentName()), request(kind.lentName()));
    }

    /** The most that it may use in all, or zero for no bound. */
    long bound(Kind kind) {
      long limit = limit(kind.word());
      return limit > 0 || loan(kind) == 0 ? limit : loan(kind) + request(kind.word());
    }
  }

  static Resident of(Pod pod, Map<String, Cgroup> byUid) {
    Cgroup cgroup = byUid.get(pod.getMetadata().getUid());
    List<Cgroup> children = cgroup == null ? List.of() : cgroup.children();
    Map<String, ContainerStatus> statuses = new HashMap<>();
    if (pod.getStatus() != null) {
      Stream.concat(
              pod.getStatus().getInitContainerStatuses().stream(),
              pod.getStatus().getContainerStatuses().stream())
          .forEach(status -> statuses.put(status.getName(), status));
    }
    BiFunction<Container, Boolean, Part> partOf =
        (container, isInit) ->
            new Part(
                container.getResources(),
                Optional.ofNullable(statuses.get(container.getName()))
                    .map(ContainerStatus::getContainerID)
                    .flatMap(id -> PodCgroups.containerAmong(children, id))
                    .orElse(null),
                isInit && !"Always".equals(container.getRestartPolicy()));
    List<Part> parts =
        Stream.concat(
                pod.getSpec().getInitContainers().stream().map(each -> partOf.apply(each, true)),
                pod.getSpec().getContainers().stream().map(each -> partOf.apply(each, false)))
            .toList();
    return new Resident(pod, cgroup, children, parts);
  }

  /** Drops all that is not read here, so that large pods do not make the daemon large. */
  static void trim(Pod pod) {
    Map<String, String> annotations = new HashMap<>(Metadata.annotations(pod));
    annotations.keySet().removeIf(name -> !name.startsWith("volcano.sh/"));
    pod.getMetadata().setAnnotations(annotations);
    PodSpec spec = pod.getSpec();
    pod.setSpec(
        new PodSpecBuilder()
            .withContainers(spec.getContainers().stream().map(Resident::essenceOf).toList())
            .withInitContainers(spec.getInitContainers().stream().map(Resident::essenceOf).toList())
            .withResources(spec.getResources())
            .withOverhead(spec.getOverhead())
            .withPriority(spec.getPriority())
            .withHostNetwork(spec.getHostNetwork())
            .build());
    if (pod.getStatus() != null) {
      pod.getStatus().setConditions(List.of());
    }
  }

  String uid() {
    return pod.getMetadata().getUid();
  }

  boolean isBatch() {
    return QosLevel.isBatch(pod);
  }

  boolean borrows() {
    return parts.stream().anyMatch(part -> part.loan(Kind.CPU) > 0 || part.loan(Kind.MEMORY) > 0);
  }

  /** What the scheduler and the kubelet count it as having borrowed. */
  Use borrowed() {
    try {
      Map<String, Long> requests = PodRequests.of(pod);
      return Use.from(kind -> requests.getOrDefault(kind.lentName(), 0L));
    } catch (IllegalArgumentException _) {
      return Use.NONE;
    }
  }

  /** The most that it may use of what is lent. */
  long loan(Kind kind) {
    return atOnce(part -> part.loan(kind));
  }

  /** The ordinary limit that it has as a whole, or zero. */
  long ownLimit(Kind kind) {
    ResourceRequirements resources = pod.getSpec().getResources();
    return amountIn(resources == null ? null : resources.getLimits(), kind.word());
  }

  /** The most that it may use, or zero if some container has no bound. */
  long bound(Kind kind) {
    if (ownLimit(kind) > 0 || parts.stream().anyMatch(part -> part.bound(kind) == 0)) {
      return ownLimit(kind);
    }
    return atOnce(part -> part.bound(kind)) + amountIn(pod.getSpec().getOverhead(), kind.word());
  }

  /** Its own first. */
  List<Cgroup> allCgroups() {
    return Stream.concat(Stream.ofNullable(cgroup), children.stream()).toList();
  }

  /** An init container counts for good, as what it has written may stay in the pod's memory. */
  private long atOnce(ToLongFunction<Part> amount) {
    long running = 0;
    long starting = 0;
    for (Part part : parts) {
      if (part.runsBeforeTheRest) {
        starting = Math.max(starting, running + amount.applyAsLong(part));
      } else {
        running += amount.applyAsLong(part);
      }
    }
    return Math.max(starting, running);
  }

  private static Container essenceOf(Container container) {
    Container essence = new Container();
    essence.setName(container.getName());
    essence.setResources(container.getResources());
    essence.setRestartPolicy(container.getRestartPolicy());
    return essence;
  }

  static long amountIn(@Nullable Map<String, Quantity> amounts, String resource) {
    Quantity amount = Absent.asEmpty(amounts).get(resource);
    try {
      return amount == null ? 0 : Quantities.amount(resource, amount);
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }
}
