package io.merapi.numa.report;

import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.Holder;
import io.merapi.api.schema.Absent;
import io.merapi.kubelet.PodResources.ListedPod;
import io.merapi.kubelet.Resources;
import io.merapi.numa.kubelet.Checkpoints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out who holds what. No one source says it: the kubelet's list lacks UIDs and init
 * containers and has pods that are half admitted, and its checkpoints keep pods that have ended.
 */
public final class Census {
  private final List<LivePod> live;
  private final Map<String, Map<String, Resources>> unclaimed;
  private final Map<LivePod, NavigableMap<String, Resources>> known = new HashMap<>();
  private final List<Tenant> strangers = new ArrayList<>();

  private Census(List<LivePod> live, Checkpoints checkpoints) {
    this.live = live;
    unclaimed = new TreeMap<>(checkpoints.pods());
    for (LivePod pod : live) {
      known.put(pod, new TreeMap<>(Absent.asEmpty(unclaimed.remove(pod.kubeletUid()))));
    }
  }

  /** From a list that was taken before the checkpoints were read. */
  public static List<Tenant> of(
      List<LivePod> live, List<ListedPod> listed, Checkpoints checkpoints) {
    Census census = new Census(live, checkpoints);
    listed.forEach(census::add);
    return census.tenants();
  }

  /**
   * When the kubelet cannot be asked. A pod that only the checkpoints know of may still run, unless
   * we have seen it gone.
   */
  public static List<Tenant> withoutList(
      List<LivePod> live, Checkpoints checkpoints, @Nullable NumaDetails previous) {
    Census census = new Census(live, checkpoints);
    for (Map<String, Resources> containers : census.unclaimed.values()) {
      Tenant nameless = new Tenant(null, null, null, false, new TreeMap<>(containers));
      if (previous == null) {
        census.strangers.add(nameless);
      } else {
        previous.pods().stream()
            .filter(holder -> wasHeldBy(holder, nameless))
            .findFirst()
            .ifPresent(holder ->
                census.strangers.add(
                    new Tenant(
                        null, holder.namespace(), holder.name(), false, nameless.containers())));
      }
    }
    return census.tenants();
  }

  /** From a snapshot, in which there are only UIDs. */
  public static List<Tenant> ofSnapshot(Checkpoints checkpoints) {
    return checkpoints.pods().entrySet().stream()
        .map(pod -> new Tenant(pod.getKey(), null, null, false, new TreeMap<>(pod.getValue())))
        .toList();
  }

  /** What it holds says which pod it is before its name does: a deleted pod's name may be taken. */
  private void add(ListedPod listed) {
    Optional<String> saved =
        unclaimed.keySet().stream()
            .filter(uid -> overlap(unclaimed.get(uid), listed.containers()))
            .findFirst();
    Optional<LivePod> named =
        live.stream()
            .filter(pod ->
                pod.namespace().equals(listed.namespace()) && pod.name().equals(listed.name()))
            .findFirst();
    if (saved.isEmpty() && named.isPresent()) {
      Map<String, Resources> containers = Objects.requireNonNull(known.get(named.get()));
      // An older kubelet also lists an ended pod of that name, which holds nothing.
      listed
          .containers()
          .forEach((name, held) ->
              containers.merge(name, held, (other, _) -> held.isEmpty() ? other : held));
      return;
    }
    NavigableMap<String, Resources> containers = new TreeMap<>(listed.containers());
    saved.map(unclaimed::remove).ifPresent(containers::putAll);
    strangers.add(new Tenant(null, listed.namespace(), listed.name(), false, containers));
  }

  private List<Tenant> tenants() {
    List<Tenant> tenants = new ArrayList<>(strangers);
    known.forEach((pod, containers) -> {
      if (pod.admitted()) {
        tenants.add(
            new Tenant(pod.uid(), pod.namespace(), pod.name(), pod.guaranteed(), containers));
      }
    });
    tenants.sort(
        Comparator.comparing(
            tenant -> tenant.namespace() + "/" + tenant.name() + "/" + tenant.uid()));
    return tenants;
  }

  private static boolean overlap(
      @Nullable Map<String, Resources> saved, Map<String, Resources> listed) {
    return Absent.asEmpty(saved).entrySet().stream()
        .anyMatch(container -> {
          Resources some = container.getValue();
          Resources others = listed.get(container.getKey());
          return others != null
              && (!Collections.disjoint(some.cpus(), others.cpus())
                  || (!some.devices().isEmpty() && some.devices().equals(others.devices())));
        });
  }

  private static boolean wasHeldBy(Holder holder, Tenant tenant) {
    Holder now = tenant.holder(holder.devices().keySet());
    return now.cpus().overlaps(holder.cpus())
        || (!now.devices().isEmpty() && now.devices().equals(holder.devices()))
        || (!now.memory().isEmpty() && now.memory().equals(holder.memory()));
  }
}
