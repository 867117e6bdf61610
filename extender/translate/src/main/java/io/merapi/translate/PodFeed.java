package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Event;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Describes pods as they change, and again when a claim or namespace that they rely on does. */
final class PodFeed {
  private final Pods pods;
  private final Notices notices;
  private final Consumer<Event> events;
  private final Map<Storage.ClaimRef, Map<String, Pod>> byClaim = new HashMap<>();
  private final Map<String, Pod> namespaceSelecting = new LinkedHashMap<>();

  PodFeed(Pods pods, Notices notices, Consumer<Event> events) {
    this.pods = pods;
    this.notices = notices;
    this.events = events;
  }

  void put(Pod pod) {
    unindex(pod);
    boolean unbound = Pods.nodeOf(pod) == null;
    // Another scheduler's pod matters only once it is bound.
    if (unbound && !pods.isOurs(pod)) {
      return;
    }
    String uid = pod.getMetadata().getUid();
    if (unbound) {
      Storage.claimsOf(pod)
          .forEach(
              claim -> byClaim.computeIfAbsent(claim, _ -> new LinkedHashMap<>()).put(uid, pod));
    }
    if (PodTerms.selectsNamespacesByLabel(pod)) {
      namespaceSelecting.put(uid, pod);
    }
    // The pods of a gang are alike, so one event serves for a thousand.
    notices.update(pod, Pods.groupOf(pod), unbound ? Pods.ignoredIn(pod) : List.of());
    describe(pod);
  }

  void remove(Pod pod) {
    unindex(pod);
    events.accept(new Event.RemovePod(pod.getMetadata().getUid()));
  }

  void claimChanged(Storage.ClaimRef claim) {
    byClaim.getOrDefault(claim, Map.of()).values().forEach(this::describe);
  }

  void storageClassChanged() {
    byClaim.keySet().forEach(this::claimChanged);
  }

  void namespaceChanged() {
    namespaceSelecting.values().forEach(this::describe);
  }

  private void describe(Pod pod) {
    events.accept(new Event.PutPod(pods.describe(pod)));
  }

  /** A pod's volumes never change, so its present claims are those that it was indexed under. */
  private void unindex(Pod pod) {
    String uid = pod.getMetadata().getUid();
    namespaceSelecting.remove(uid);
    for (Storage.ClaimRef claim : Storage.claimsOf(pod)) {
      byClaim.computeIfPresent(
          claim, (_, users) -> users.remove(uid) != null && users.isEmpty() ? null : users);
    }
  }
}
