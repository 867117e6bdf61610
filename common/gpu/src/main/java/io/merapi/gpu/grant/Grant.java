package io.merapi.gpu.grant;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one container asks for, and the shares that its pod's annotation gives it. */
public record Grant(Pod pod, VgpuRequest request, List<Share> shares) {
  /** The grants of a pod. One that has none for this node, or a garbled one, has none. */
  public static List<Grant> all(Pod pod, String node, VgpuResources names) {
    try {
      return read(pod, node, names);
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  /**
   * The grant of one container, if it is no more than was asked for and than the cards have.
   *
   * @param memoryOfCards the node's cards, by UUID, in the unit of {@code vgpu-memory}
   * @throws IllegalArgumentException with words for the pod's owner
   */
  public static Grant checked(
      Pod pod,
      String container,
      String node,
      VgpuResources names,
      Map<String, Integer> memoryOfCards) {
    Grant grant = of(pod, container, node, names);
    grant.shares.forEach(share -> grant.check(share, memoryOfCards.get(share.card())));
    return grant;
  }

  /**
   * The grant of one container, if it names as many cards as were asked for. Its amounts are yet to
   * be checked.
   *
   * @throws IllegalArgumentException with words for the pod's owner
   */
  public static Grant of(Pod pod, String container, String node, VgpuResources names) {
    VgpuRequest.problem(pod, names)
        .ifPresent(problem -> {
          throw new IllegalArgumentException(problem);
        });
    Grant grant =
        read(pod, node, names).stream()
            .filter(each -> each.container().equals(container))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException(VgpuNames.GRANTS + " has no grant for it"));
    long cards = grant.shares.stream().map(Share::card).distinct().count();
    require(cards == grant.shares.size(), "its grant names a card twice");
    require(
        cards == grant.request.cards(),
        "it asks for %d of the cards, but its grant names %d"
            .formatted(grant.request.cards(), cards));
    return grant;
  }

  public String container() {
    return request.container();
  }

  /** What the kubelet last said of the container. */
  public Optional<ContainerStatus> status() {
    return Stream.ofNullable(pod.getStatus())
        .flatMap(
            status -> Stream.of(status.getContainerStatuses(), status.getInitContainerStatuses()))
        .flatMap(statuses -> Absent.asEmpty(statuses).stream())
        .filter(status -> status.getName().equals(container()))
        .findFirst();
  }

  private void check(Share share, @Nullable Integer cardMemory) {
    if (cardMemory == null) {
      throw new IllegalArgumentException(
          "its grant names card " + share.card() + ", which this node does not have");
    }
    require(
        share.cut() == null,
        "its grant is for a MIG instance, and this node shares its cards in software");
    long most = Math.min(request.memoryOn(cardMemory), cardMemory);
    require(
        share.memory() > 0 && share.memory() <= most,
        "its grant has memory %d on card %s, but its request and the card allow 1 to %d"
            .formatted(share.memory(), share.card(), most));
    // Fewer cores are no safer: 0 means no limit.
    require(
        share.cores() == request.cores(),
        "its grant has %d cores on card %s, but it asks for %d"
            .formatted(share.cores(), share.card(), request.cores()));
  }

  private static List<Grant> read(Pod pod, String node, VgpuResources names) {
    String text =
        Metadata.annotation(pod, VgpuNames.GRANTS)
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "the pod has no grant, because Merapi did not schedule it: give it Merapi's schedulerName, and no nodeName"));
    String grantNode = Metadata.annotation(pod, VgpuNames.GRANT_NODE).orElse("");
    require(
        grantNode.equals(node), "its grant is for node \"%s\", not %s".formatted(grantNode, node));
    List<List<Share>> shares;
    try {
      shares = Grants.parse(text);
    } catch (IllegalArgumentException garbled) {
      throw new IllegalArgumentException(
          VgpuNames.GRANTS + " is garbled: " + garbled.getMessage(), garbled);
    }
    List<VgpuRequest> requests = VgpuRequest.of(pod, names);
    return IntStream.range(0, Math.min(requests.size(), shares.size()))
        .mapToObj(at -> new Grant(pod, requests.get(at), shares.get(at)))
        .toList();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
