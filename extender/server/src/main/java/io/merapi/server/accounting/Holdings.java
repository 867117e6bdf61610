package io.merapi.server.accounting;

import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.CardModels;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who holds which GPUs. The engine's thread tells it of events, and any other may add them up. */
final class Holdings {
  /** So many GPUs, which are so much of the resource that their queue's due is measured in. */
  record Holding(Account account, double gpus, String resource, long amount) {}

  private final Map<String, NodeSpec> nodes = new ConcurrentHashMap<>();
  private final Map<GroupRef, String> queues = new ConcurrentHashMap<>();

  /** Each with the queue that it was last seen in, which outlasts its PodGroup. */
  private record Tenant(PodSpec pod, String queue) {}

  private final Map<String, Tenant> tenants = new ConcurrentHashMap<>();

  /** Returns whether the event may change any rate. */
  boolean note(Event event) {
    return switch (event) {
      case Event.PutPod(PodSpec pod) when holdsGpus(pod) -> {
        Tenant old = tenants.get(pod.ref().uid());
        tenants.put(pod.ref().uid(), new Tenant(pod, queueOf(pod, old == null ? "" : old.queue())));
        yield old == null || !old.pod().grant().equals(pod.grant());
      }
      case Event.PutPod(PodSpec pod) -> tenants.remove(pod.ref().uid()) != null;
      case Event.RemovePod(String uid) -> tenants.remove(uid) != null;
      case Event.PutGroup put ->
          !put.group().queue().equals(queues.put(put.group().ref(), put.group().queue()))
              && !tenants.isEmpty();
      case Event.RemoveGroup(GroupRef ref) -> {
        queues.remove(ref);
        yield false;
      }
      case Event.PutNode(NodeSpec node) -> !node.equals(nodes.put(node.name(), node));
      case Event.RemoveNode(String name) -> nodes.remove(name) != null;
      case Event.PutQueue _, Event.RemoveQueue _ -> true;
      default -> false;
    };
  }

  int size() {
    return tenants.size();
  }

  /** Takes what each queue is due. One that is not listed owns all that it holds. */
  Map<Account, GpuTime> rates(Map<String, Resources> entitlements) {
    List<Holding> all = new ArrayList<>();
    tenants.replaceAll((_, old) -> new Tenant(old.pod(), queueOf(old.pod(), old.queue())));
    tenants.values().forEach(tenant -> all.addAll(holdingsOf(tenant)));
    Map<List<String>, Long> held = new HashMap<>();
    all.forEach(each ->
        held.merge(List.of(each.account().queue(), each.resource()), each.amount(), Long::sum));
    Map<Account, GpuTime> rates = new HashMap<>();
    for (Holding holding : all) {
      Resources due = entitlements.get(holding.account().queue());
      long total = held.getOrDefault(List.of(holding.account().queue(), holding.resource()), 0L);
      double owned =
          due == null
              ? 1
              : Math.min(
                  1,
                  (double) due.amounts().getOrDefault(holding.resource(), 0L) / Math.max(1, total));
      rates.merge(
          holding.account(), new GpuTime(owned, 1 - owned, 0).times(holding.gpus()), GpuTime::plus);
    }
    // Sums in another order differ in their last bits, which must not pass for a change.
    rates.replaceAll((_, rate) -> new GpuTime(round(rate.owned()), round(rate.borrowed()), 0));
    return rates;
  }

  /** What the pod has run for so far, as lost time. */
  Map<Account, GpuTime> workOf(PodRef ref, Instant now) {
    Tenant tenant = tenants.get(ref.uid());
    Long startedAt = tenant == null ? null : tenant.pod().times().startedAt();
    Map<Account, GpuTime> work = new HashMap<>();
    if (tenant != null && startedAt != null) {
      double seconds = Math.max(0, now.toEpochMilli() - startedAt) / 1_000.0;
      holdingsOf(new Tenant(tenant.pod(), queueOf(tenant.pod(), tenant.queue())))
          .forEach(each ->
              work.merge(each.account(), new GpuTime(0, 0, each.gpus() * seconds), GpuTime::plus));
    }
    return work;
  }

  private static boolean holdsGpus(PodSpec pod) {
    return pod.holdsRoom()
        && pod.membership() != null
        && (!pod.grant().isEmpty()
            || !Gpus.claimedParts(pod.grant()).isEmpty()
            || Gpus.wholeHeldBy(pod, pod.grant()) > 0);
  }

  private String queueOf(PodSpec pod, String lastKnown) {
    return queues.getOrDefault(Objects.requireNonNull(pod.membership()).group(), lastKnown);
  }

  private List<Holding> holdingsOf(Tenant tenant) {
    PodSpec pod = tenant.pod();
    NodeSpec node = nodes.get(Objects.requireNonNull(pod.node()));
    if (node == null) {
      return List.of();
    }
    Function<String, Account> account =
        model -> new Account(tenant.queue(), pod.ref().namespace(), model);
    List<Holding> holdings = new ArrayList<>();
    double whole = Gpus.wholeHeldBy(pod, pod.grant());
    if (whole > 0) {
      String resource =
          Stream.concat(
                  pod.shape().request().amounts().keySet().stream(),
                  node.allocatable().amounts().keySet().stream())
              .filter(Resources::isWholeGpus)
              .findFirst()
              .orElse("");
      holdings.add(new Holding(account.apply(CardModels.on(node)), whole, resource, (long) whole));
    }
    Gpus.claimedParts(pod.grant())
        .forEach((resource, memory) ->
            holdings.add(
                new Holding(
                    account.apply(CardModels.on(node)),
                    Gpus.partOf(memory, node),
                    resource,
                    memory)));
    for (CardShare share : pod.grant().shares()) {
      node.cards().cards().stream()
          .filter(card -> card.uuid().equals(share.card()) && share.memory() > 0)
          .forEach(card ->
              holdings.add(
                  new Holding(
                      account.apply(CardModels.of(card)),
                      Gpus.partOf(share, node.cards()),
                      node.cards().memoryResource(),
                      share.memory())));
    }
    return holdings;
  }

  private static double round(double gpus) {
    return Math.round(gpus * 1e6) / 1e6;
  }
}
