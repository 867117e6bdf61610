package io.merapi.server.consultation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.CustomResource;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.kube.Watch;
import io.merapi.translate.Pods;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Objects as Go decodes them into Volcano's TaskInfo, NodeInfo, JobInfo and QueueInfo. Pointers
 * that Volcano never leaves nil are always given, since services follow them unchecked.
 */
final class Infos {
  private static final int NODE_READY = 1;
  private static final Set<String> TRUE_IN_GO = Set.of("1", "t", "T", "true", "TRUE", "True");

  private Infos() {}

  static String idOf(GroupRef group) {
    return Watch.key(group.namespace(), group.name());
  }

  static ObjectNode task(Pod pod) {
    return task(pod, TaskStatus.of(pod));
  }

  static ObjectNode task(Pod pod, TaskStatus status) {
    ResourceInfo request = ResourceInfo.requestedBy(pod);
    ObjectNode task =
        named(pod, pod.getMetadata().getUid())
            .put("Job", idOf(Snapshot.groupOf(pod)))
            .put("TaskRole", annotationOrLabel(pod, Names.TASK_SPEC).orElse(""))
            .put("NodeName", Objects.requireNonNullElse(Pods.nodeOf(pod), ""))
            .put("Status", status.code())
            .put("Priority", priorityOf(pod))
            .put("Preemptable", isPreemptable(pod, true))
            .put("BestEffort", request.isBestEffort())
            .put(
                "HasRestartableInitContainer",
                Absent.asEmpty(pod.getSpec().getInitContainers()).stream()
                    .anyMatch(container -> "Always".equals(container.getRestartPolicy())))
            .put(
                "SchGated",
                Absent.asEmpty(pod.getSpec().getSchedulingGates()).stream()
                    .anyMatch(gate -> !Names.GANG_GATE.equals(gate.getName())))
            .put("RevocableZone", revocableZoneOf(pod))
            .set("Resreq", request.toJson())
            .set("InitResreq", request.toJson())
            .putPOJO("Pod", pod)
            .putPOJO("PodAnnotations", Metadata.annotations(pod));
    task.putObject("NumaInfo")
        .put("Policy", Metadata.annotation(pod, "volcano.sh/numa-topology-policy").orElse(""))
        .putObject("ResMap");
    return task;
  }

  static ObjectNode node(Node node, List<Pod> residents) {
    NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
    ResourceInfo allocatable = ResourceInfo.of(status.getAllocatable());
    ResourceInfo capacity = ResourceInfo.of(status.getCapacity());
    ResourceInfo idle = ResourceInfo.of(status.getAllocatable());
    ResourceInfo used = new ResourceInfo();
    ResourceInfo releasing = new ResourceInfo();
    ObjectNode tasks = Requests.object();
    for (Pod pod : residents) {
      ResourceInfo request = ResourceInfo.requestedBy(pod);
      used.add(request);
      if (TaskStatus.of(pod) == TaskStatus.RELEASING) {
        releasing.add(request);
      }
      tasks.set(Watch.key(pod), task(pod));
    }
    idle.subtract(used);
    return Requests.object()
        .put("Name", node.getMetadata().getName())
        .put("RevocableZone", Metadata.labels(node).getOrDefault(Names.REVOCABLE_ZONE, ""))
        .putPOJO("Node", node)
        .set("State", Requests.object().put("Phase", NODE_READY).put("Reason", ""))
        .set("Allocatable", allocatable.toJson(allocatable.pods()))
        .set("Capacity", capacity.toJson(capacity.pods()))
        .set("Idle", idle.toJson(allocatable.pods()))
        .set("Used", used.toJson())
        .set("Releasing", releasing.toJson())
        .set("Pipelined", new ResourceInfo().toJson())
        .set("OversubscriptionResource", new ResourceInfo().toJson())
        .set("ResourceUsage", Requests.object())
        .set("Others", Requests.object())
        .set("ImageStates", Requests.object())
        .set("Tasks", tasks);
  }

  static ObjectNode job(
      PodGroup group,
      @Nullable GroupSpec described,
      List<Pod> members,
      Function<Pod, TaskStatus> statusOf) {
    PodGroupSpec spec = group.getSpec();
    Long sla = described == null ? null : described.terms().slaWaitingTime();
    ResourceInfo allocated = new ResourceInfo();
    ResourceInfo total = new ResourceInfo();
    ObjectNode tasks = Requests.object();
    ObjectNode byStatus = Requests.object();
    for (Pod pod : members) {
      TaskStatus status = statusOf.apply(pod);
      ResourceInfo request = ResourceInfo.requestedBy(pod);
      total.add(request);
      if (status.countsAsAllocated()) {
        allocated.add(request);
      }
      ObjectNode task = task(pod, status);
      String uid = pod.getMetadata().getUid();
      tasks.set(uid, task);
      byStatus.withObjectProperty(Integer.toString(status.code())).set(uid, task);
    }
    return named(group, idOf(Snapshot.refOf(group)))
        .put("PgUID", group.getMetadata().getUid())
        .put("Queue", spec.queue())
        .put("Priority", described == null ? 0 : described.priority())
        .put("MinAvailable", spec.minMember())
        .put("WaitingTime", sla == null ? null : MILLISECONDS.toNanos(sla))
        .put(
            "TaskMinAvailableTotal",
            spec.minTaskMember().values().stream().mapToInt(Integer::intValue).sum())
        .put("CreationTimestamp", group.getMetadata().getCreationTimestamp())
        .put("Preemptable", isPreemptable(group, false))
        .put("RevocableZone", revocableZoneOf(group))
        .putPOJO("TaskMinAvailable", spec.minTaskMember())
        .putPOJO("NetworkTopology", spec.networkTopology())
        .set("PodGroup", customResource(group).put("Version", "v1beta1"))
        .set("Budget", budgetOf(group))
        .set("Allocated", allocated.toJson())
        .set("TotalRequest", total.toJson())
        .set("TaskStatusIndex", byStatus)
        .set("Tasks", tasks);
  }

  static ObjectNode queue(Queue queue) {
    String name = queue.getMetadata().getName();
    return Requests.object()
        .put("UID", name)
        .put("Name", name)
        .put("Weight", queue.getSpec().weight())
        .put("Hierarchy", Metadata.annotation(queue, "volcano.sh/hierarchy").orElse(""))
        .put("Weights", Metadata.annotation(queue, "volcano.sh/hierarchy-weights").orElse(""))
        .set("Queue", customResource(queue));
  }

  private static ObjectNode named(HasMetadata object, String id) {
    return Requests.object()
        .put("UID", id)
        .put("Name", object.getMetadata().getName())
        .put("Namespace", object.getMetadata().getNamespace());
  }

  private static ObjectNode customResource(CustomResource<?, ?> object) {
    return Requests.object()
        .putPOJO("metadata", object.getMetadata())
        .putPOJO("spec", object.getSpec())
        .putPOJO("status", object.getStatus());
  }

  private static ObjectNode budgetOf(PodGroup group) {
    String least = Metadata.annotation(group, Names.MIN_AVAILABLE).orElse("");
    String most = Metadata.annotation(group, Names.MAX_UNAVAILABLE).orElse("");
    return Requests.object()
        .put("MinAvailable", least)
        .put("MaxUnavailable", least.isEmpty() ? most : "");
  }

  private static int priorityOf(Pod pod) {
    return Pods.taskPriorityOf(pod)
        .orElse(Objects.requireNonNullElse(pod.getSpec().getPriority(), 1));
  }

  private static boolean isPreemptable(HasMetadata object, boolean unlessMarked) {
    return annotationOrLabel(object, Names.PREEMPTABLE)
        .map(TRUE_IN_GO::contains)
        .orElse(unlessMarked);
  }

  private static String revocableZoneOf(HasMetadata object) {
    boolean everywhere =
        Metadata.annotation(object, Names.REVOCABLE_ZONE)
            .map("*"::equals)
            .or(() -> Metadata.annotation(object, Names.PREEMPTABLE).map(TRUE_IN_GO::contains))
            .orElse(false);
    return everywhere ? "*" : "";
  }

  private static Optional<String> annotationOrLabel(HasMetadata object, String name) {
    return Metadata.annotation(object, name)
        .or(() -> Optional.ofNullable(Metadata.labels(object).get(name)));
  }
}
