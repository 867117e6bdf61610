package io.merapi.engine.world;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one engine has been told and has decided. Its decisions are judged by this, because it
 * cannot answer for an event that has not reached it.
 */
public final class Outlook {
  private final Store told = new Store();
  private final Map<String, Decision.Placement> nominated = new HashMap<>();
  private final Map<String, Decision.Placement> binding = new HashMap<>();
  private final Map<String, String> formerQueues = new HashMap<>();

  Outlook() {}

  public Store told() {
    return told;
  }

  /** The cluster once the bindings under way are written. */
  public Scene bound(long now) {
    return scene(binding, now);
  }

  /** The cluster once the nominated pods are bound too. */
  public Scene planned(long now) {
    Map<String, Decision.Placement> placements = new HashMap<>(nominated);
    placements.putAll(binding);
    return scene(placements, now);
  }

  void note(Event event) {
    switch (event) {
      case Event.RemoveGroup(GroupRef ref) when told.groups.containsKey(ref.name()) ->
          formerQueues.put(ref.name(), told.groups.get(ref.name()).queue());
      case Event.BindFailed(String uid, _) -> binding.remove(uid);
      case Event.PutPod(PodSpec pod) when !pod.needsNode() -> binding.remove(pod.ref().uid());
      case Event.RemovePod(String uid) -> binding.remove(uid);
      default -> {}
    }
    told.note(event);
  }

  void note(Decision decision) {
    switch (decision) {
      case Decision.Nominate(PodRef pod, String node) ->
          nominated.put(pod.uid(), new Decision.Placement(pod, node, Grant.NONE, Set.of()));
      case Decision.Withdraw(PodRef pod, _) -> nominated.remove(pod.uid());
      case Decision.Bind(List<Decision.Placement> placements, _) ->
          placements.forEach(placement -> {
            nominated.remove(placement.pod().uid());
            binding.put(placement.pod().uid(), placement);
          });
      default -> {}
    }
  }

  private Scene scene(Map<String, Decision.Placement> placements, long now) {

    List<PodSpec> pods =
        told.pods.values().stream()
            .map(pod -> {
              Decision.Placement placement = placements.get(pod.ref().uid());
              return placement == null || !pod.needsNode()
                  ? pod
                  : Store.granted(
                      Store.bound(pod, placement.node(), now, placement.loans()),
                      placement.grant());
            })
            .toList();
    return new Scene(told, formerQueues, pods, now);
  }
}
