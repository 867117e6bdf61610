package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.merapi.api.Lane;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.PodRequests;
import io.merapi.api.SchedulerNames;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.HostPort;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.translate.claim.ClaimDemands;
import io.merapi.translate.claim.DeviceClaims;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a pod to the engine. */
public final class Pods {
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

  /** Volcano defines it, and yet takes membership from the other annotation alone. */
  private static final String LOOKALIKE_GROUP_NAME = "scheduling.volcano.sh/group-name";

  private final SchedulerNames schedulerNames;
  private final Storage storage;
  private final DeviceClaims deviceClaims;
  private final PodTerms terms;
  private final ResourceNames resourceNames;
  private final PodCards cards;
  private final PodNuma numa;

  Pods(
      SchedulerNames schedulerNames,
      Storage storage,
      DeviceClaims deviceClaims,
      PodTerms terms,
      ResourceNames resourceNames,
      PodCards cards,
      PodNuma numa) {
    this.schedulerNames = schedulerNames;
    this.storage = storage;
    this.deviceClaims = deviceClaims;
    this.terms = terms;
    this.resourceNames = resourceNames;
    this.cards = cards;
    this.numa = numa;
  }

  public static PodRef refOf(Pod pod) {
    return new PodRef(
        pod.getMetadata().getUid(), pod.getMetadata().getNamespace(), pod.getMetadata().getName());
  }

  /** The node that the pod is bound to, or null. */
  public static @Nullable String nodeOf(Pod pod) {
    String node = pod.getSpec().getNodeName();
    return node == null || node.isEmpty() ? null : node;
  }

  /**
   * What the pod takes from its node and its queue, its own place among the node's pods included.
   */
  public static Resources requestOf(Pod pod) {
    Map<String, Long> request = new HashMap<>(PodRequests.of(pod));
    request.put(Resources.PODS, 1L);
    return new Resources(request);
  }

  boolean isOurs(Pod pod) {
    return schedulerNames.includes(pod);
  }

  /** For a pod that is made from a Job's template, where no scheduler's name means ours. */
  boolean willBePlanned(Pod pod) {
    return nodeOf(pod) == null && (isOurs(pod) || SchedulerNames.of(pod).isEmpty());
  }

  /** Describes such a pod, which does not exist, and so leaves no trace. */
  PodSpec foresee(Pod pod) {
    return describe(pod, true, deviceClaims.foresee(pod), resourceNames::keepOffered);
  }

  PodSpec describe(Pod pod) {
    return describe(
        pod,
        isOurs(pod),
        deviceClaims.demandsOf(pod),
        request -> resourceNames.admit(pod, request));
  }

  private PodSpec describe(
      Pod pod,
      boolean isMember,
      ClaimDemands claims,
      Function<Map<String, Long>, Optional<String>> screen) {
    Storage.Demands demands = nodeOf(pod) == null ? storage.demandsOf(pod) : Storage.Demands.NONE;
    Map<String, Long> request = new HashMap<>();
    PodCards.Reading sharing = PodCards.Reading.NONE;
    try {
      // A running pod's cards must be counted whatever has become of its other amounts.
      sharing = cards.read(pod, _ -> {});
      request.putAll(requestOf(pod).amounts());
    } catch (IllegalArgumentException unreadable) {
      request.put(Resources.PODS, 1L);
      demands =
          Storage.Demands.blockedBy(
              "has a request that cannot be read: " + unreadable.getMessage());
    }
    cards.total(request, sharing);
    if (sharing.obstacle() != null) {
      demands = Storage.Demands.blockedBy(sharing.obstacle());
    }
    claims.charge().amounts().forEach((name, amount) -> request.merge(name, amount, Long::sum));
    Optional<String> unknown = screen.apply(request);
    if (unknown.isPresent() && nodeOf(pod) == null) {
      demands = Storage.Demands.blockedBy("asks for " + unknown.get());
    }
    Resources amounts = new Resources(request);
    return new PodSpec(
        refOf(pod),
        Metadata.labels(pod),
        shapeOf(pod, amounts, demands, claims)
            .having(PodHabits.of(pod, amounts))
            .claiming(claims.wish())
            .preferring(PodPreferences.of(pod, terms, schedulerNames.namedDirect(pod)))
            .asking(sharing.wish())
            .aligning(numa.of(pod, _ -> {})),
        nodeOf(pod),
        phaseOf(pod),
        pod.getMetadata().getDeletionTimestamp() != null,
        Timestamps.timesOf(pod),
        isMember ? membershipOf(pod, demands, claims) : null,
        sharing.grant().with(claims.allocations()));
  }

  private ShapeSpec shapeOf(
      Pod pod, Resources request, Storage.Demands demands, ClaimDemands claims) {
    if (nodeOf(pod) != null) {
      // Of a bound pod, only what keeps others away still matters.
      return new ShapeSpec(
          request,
          NodeRule.ANY_NODE,
          hostPortsOf(pod),
          List.of(),
          terms.antiAffinityOf(pod),
          List.of());
    }
    List<NodeRule> rules =
        new ArrayList<>(List.of(NodeRules.selectionOf(pod), NodeRules.tolerationsOf(pod)));
    rules.add(PodHabits.nodeRuleOf(pod, request));
    rules.addAll(demands.nodeRules());
    rules.addAll(claims.nodeRules());
    return new ShapeSpec(
        request,
        NodeRules.allOf(rules),
        hostPortsOf(pod),
        terms.affinityOf(pod),
        terms.antiAffinityOf(pod),
        PodTerms.spreadOf(pod));
  }

  private PodSpec.Membership membershipOf(Pod pod, Storage.Demands demands, ClaimDemands claims) {
    List<String> gates =
        Absent.asEmpty(pod.getSpec().getSchedulingGates()).stream()
            .map(PodSchedulingGate::getName)
            .toList();
    boolean isDirect = schedulerNames.isDirect(pod);
    String obstacle =
        gates.stream()
            .filter(gate -> isDirect || !gate.equals(Names.GANG_GATE))
            .findFirst()
            .map(gate -> "is held by the scheduling gate " + gate)
            .or(() -> isDirect ? obstacleToDirectLane(pod) : Optional.empty())
            .or(() -> Optional.ofNullable(claims.obstacle()))
            .orElse(demands.obstacle());
    return new PodSpec.Membership(
        groupOf(pod),
        Metadata.annotation(pod, Names.TASK_SPEC)
            .orElse(Metadata.labels(pod).getOrDefault(Names.TASK_SPEC, "")),
        rankOf(pod),
        taskPriorityOf(pod).orElse(Objects.requireNonNullElse(pod.getSpec().getPriority(), 0)),
        obstacle,
        demands.needsProvisioning(),
        gates.contains(Names.GANG_GATE),
        isDirect,
        Disruptions.of(pod, _ -> {}));
  }

  /** A stored pod cannot change its lane. One that is only foreseen has yet to be admitted. */
  private static Optional<String> obstacleToDirectLane(Pod pod) {
    return Lane.needOfKubeScheduler(pod.getSpec())
        .filter(_ -> pod.getMetadata().getCreationTimestamp() != null && nodeOf(pod) == null)
        .map(need ->
            "has %s, which needs kube-scheduler, but no webhook took it out of the direct lane: create it again"
                .formatted(need));
  }

  static GroupRef groupOf(Pod pod) {
    return new GroupRef(pod.getMetadata().getNamespace(), PodGroupNames.of(pod));
  }

  /** What the pod asks for in vain. */
  List<String> ignoredIn(Pod pod) {
    List<String> ignored = new ArrayList<>();
    try {
      var _ = cards.read(pod, ignored::add);
    } catch (IllegalArgumentException _) {
      // Its reason for waiting says so.
    }
    if (nodeOf(pod) != null) {
      return ignored;
    }
    ignored.addAll(Unsupported.in(pod));
    PodHabits.explain(pod, ignored::add);
    Lane.faultIn(pod).ifPresent(ignored::add);
    ignored.addAll(deviceClaims.demandsOf(pod).doubts());
    var _ = Disruptions.of(pod, ignored::add);
    Metadata.annotation(pod, Names.TASK_PRIORITY)
        .filter(_ -> taskPriorityOf(pod).isEmpty())
        .map(value ->
            "%s is ignored: \"%s\" is not a whole number of 32 bits"
                .formatted(Names.TASK_PRIORITY, value))
        .ifPresent(ignored::add);
    Metadata.annotation(pod, LOOKALIKE_GROUP_NAME)
        .filter(group -> !group.equals(PodGroupNames.of(pod)))
        .map(_ ->
            "%s is ignored: a pod names its PodGroup with %s"
                .formatted(LOOKALIKE_GROUP_NAME, Names.GROUP_NAME))
        .ifPresent(ignored::add);
    var _ = PodStrategy.of(pod, ignored::add);
    var _ = numa.of(pod, ignored::add);
    return ignored;
  }

  /** The rank within its group that the pod asks for, in place of its priority. */
  public static Optional<Integer> taskPriorityOf(Pod pod) {
    try {
      return Metadata.annotation(pod, Names.TASK_PRIORITY).map(Integer::valueOf);
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }

  private static int rankOf(Pod pod) {
    for (String key : Names.RANKS) {
      String index =
          Metadata.labels(pod).getOrDefault(key, Metadata.annotation(pod, key).orElse(""));
      if (INDEX.matcher(index).matches()) {
        return Integer.parseInt(index);
      }
    }
    return 0;
  }

  private static PodSpec.Phase phaseOf(Pod pod) {
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return switch (Objects.requireNonNullElse(phase, "")) {
      case "Running" -> PodSpec.Phase.RUNNING;
      case "Succeeded" -> PodSpec.Phase.SUCCEEDED;
      case "Failed" -> PodSpec.Phase.FAILED;
      default -> PodSpec.Phase.PENDING;
    };
  }

  private static List<HostPort> hostPortsOf(Pod pod) {
    Stream<Container> sidecars =
        Absent.asEmpty(pod.getSpec().getInitContainers()).stream()
            .filter(container -> "Always".equals(container.getRestartPolicy()));
    return Stream.concat(sidecars, Absent.asEmpty(pod.getSpec().getContainers()).stream())
        .flatMap(container -> Absent.asEmpty(container.getPorts()).stream())
        .filter(port -> port.getHostPort() != null && port.getHostPort() > 0)
        .map(port ->
            new HostPort(
                orElse(port.getHostIP(), HostPort.EVERY_ADDRESS),
                orElse(port.getProtocol(), "TCP"),
                port.getHostPort()))
        .toList();
  }

  private static String orElse(@Nullable String value, String fallback) {
    return value == null || value.isEmpty() ? fallback : value;
  }
}
