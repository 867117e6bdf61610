package io.merapi.sandbox.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeSpec.Member;
import io.merapi.api.topology.HyperNodeSpec.MemberType;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each gang runs and why the others wait, as the API server has it. */
public final class GangTable {
  private static final String NONE = "-";
  private static final int MOST_NAMES = 8;

  private GangTable() {}

  public static String read(KubernetesClient client) {
    List<PodGroup> groups = client.resources(PodGroup.class).inAnyNamespace().list().getItems();
    if (groups.isEmpty()) {
      return "There are no PodGroups.\n";
    }
    Map<String, List<Pod>> members =
        client.pods().inAnyNamespace().list().getItems().stream()
            .collect(groupingBy(GangTable::groupKey));
    Map<String, String> racks = racksByNode(client);

    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("GANG", "QUEUE", "WITHIN", "PHASE", "BOUND", "RACKS", "NODES"));
    StringBuilder reasons = new StringBuilder();
    for (PodGroup group : groups) {
      String key = Watch.key(group);
      rows.add(row(group, members.getOrDefault(key, List.of()), racks));
      for (PodGroupCondition condition : group.getStatus().conditions()) {
        if (PodGroupCondition.UNSCHEDULABLE.equals(condition.type())
            && "True".equals(condition.status())) {
          reasons.append("\n%s waits: %s\n".formatted(nameOf(group), condition.message()));
        }
      }
    }
    return align(rows) + reasons;
  }

  private static List<String> row(PodGroup group, List<Pod> pods, Map<String, String> racks) {
    List<String> nodes =
        pods.stream().map(pod -> pod.getSpec().getNodeName()).filter(Objects::nonNull).toList();
    var phase = group.getStatus().phase();
    return List.of(
        nameOf(group),
        group.getSpec().queue(),
        limit(group.getSpec().networkTopology()),
        phase == null
            ? NONE
            : phase.name().charAt(0) + phase.name().substring(1).toLowerCase(Locale.ROOT),
        nodes.size() + "/" + pods.size(),
        list(nodes.stream().filter(racks::containsKey).map(racks::get)),
        list(nodes.stream()));
  }

  /** A Job's group goes by the Job's shorter name. */
  private static String nameOf(PodGroup group) {
    return Job.ownerOf(group)
        .map(job -> Watch.key(group.getMetadata().getNamespace(), job.getName()))
        .orElse(Watch.key(group));
  }

  private static String groupKey(Pod pod) {
    return Watch.key(
        pod.getMetadata().getNamespace(), Metadata.annotation(pod, Names.GROUP_NAME).orElse(""));
  }

  /** A rack is a HyperNode that lists nodes by name. */
  private static Map<String, String> racksByNode(KubernetesClient client) {
    Map<String, String> racks = new HashMap<>();
    for (HyperNode hyperNode : client.resources(HyperNode.class).list().getItems()) {
      for (Member member : hyperNode.getSpec().members()) {
        if (member.type() == MemberType.NODE
            && member.selector() != null
            && member.selector().exactMatch() != null) {
          racks.put(member.selector().exactMatch().name(), hyperNode.getMetadata().getName());
        }
      }
    }
    return racks;
  }

  private static String limit(@Nullable NetworkTopology topology) {
    if (topology == null) {
      return NONE;
    }
    return topology.highestTierAllowed() == null
        ? Objects.requireNonNullElse(topology.highestTierName(), NONE)
        : "tier " + topology.highestTierAllowed();
  }

  private static String list(Stream<String> names) {
    List<String> sorted = names.distinct().sorted().toList();
    String shown = sorted.stream().limit(MOST_NAMES).collect(joining(","));
    int more = sorted.size() - MOST_NAMES;
    return sorted.isEmpty() ? NONE : more > 0 ? shown + " and " + more + " more" : shown;
  }

  private static String align(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length - 1; i++) {
        table.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 2);
      }
      table.append(row.getLast()).append('\n');
    }
    return table.toString();
  }
}
