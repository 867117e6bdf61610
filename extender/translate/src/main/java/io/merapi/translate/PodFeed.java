package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Describes pods as they change, and again when a claim, namespace or card that they rely on does.
 */
final class PodFeed {
  private final Pods pods;
  private final Notices notices;
  private final Consumer<Event> events;
  private final Map<Storage.ClaimRef, Map<String, Pod>> byClaim = new HashMap<>();
  private final Map<String, Pod> namespaceSelecting = new LinkedHashMap<>();
  private final Map<String, Pod> sizedByTheirCards = new LinkedHashMap<>();
  private final Map<String, Pod> askingForNumaPolicy = new LinkedHashMap<>();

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
    if (unbound && Metadata.annotation(pod, PodNuma.POLICY).isPresent()) {
      askingForNumaPolicy.put(uid, pod);
    }
    // The pods of a gang are alike, so one event serves for a thousand.
    notices.update(pod, Pods.groupOf(pod), pods.ignoredIn(pod));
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

  void cardSizesChanged() {
    List.copyOf(sizedByTheirCards.values()).forEach(this::describe);
  }

  void numatopologiesCameOrWent() {
    List.copyOf(askingForNumaPolicy.values()).forEach(this::put);
  }

  private void describe(Pod pod) {
    PodSpec spec = pods.describe(pod);
    if (!spec.shape().cards().isEmpty()) {
      sizedByTheirCards.put(spec.ref().uid(), pod);
    }
    events.accept(new Event.PutPod(spec));
  }

  /** A pod's claims never change, so its present ones are those that it was indexed under. */
  private void unindex(Pod pod) {
    String uid = pod.getMetadata().getUid();
    namespaceSelecting.remove(uid);
    sizedByTheirCards.remove(uid);
    askingForNumaPolicy.remove(uid);
    for (Storage.ClaimRef claim : Storage.claimsOf(pod)) {
      byClaim.computeIfPresent(
          claim, (_, users) -> users.remove(uid) != null && users.isEmpty() ? null : users);
    }
  }
}
