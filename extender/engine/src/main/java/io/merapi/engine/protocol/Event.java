package io.merapi.engine.protocol;

import io.merapi.engine.spec.BudgetSpec;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.Shards;
import java.util.List;
import java.util.Map;

/** Something that has happened outside. Repeating an event changes nothing. */
public sealed interface Event {
  record PutNode(NodeSpec node) implements Event {}

  record RemoveNode(String name) implements Event {}

  /** The node need not exist. */
  record PutNuma(String node, NumaReport report) implements Event {}

  record RemoveNuma(String node) implements Event {}

  record PutPod(PodSpec pod) implements Event {}

  record RemovePod(String uid) implements Event {}

  /**
   * What is stored matters only when the group is first seen: it is what a restart remembers.
   *
   * @param storedReservation whether the PodGroup shows a reservation
   */
  record PutGroup(GroupSpec group, GroupPhase storedPhase, boolean storedReservation)
      implements Event {}

  record RemoveGroup(GroupRef ref) implements Event {}

  record PutQueue(QueueSpec queue) implements Event {}

  record RemoveQueue(String name) implements Event {}

  record PutDomain(DomainSpec domain) implements Event {}

  record RemoveDomain(String name) implements Event {}

  record PutBudget(BudgetSpec budget) implements Event {}

  record RemoveBudget(String namespace, String name) implements Event {}

  /** A namespace with no ResourceQuota has weight 1 and no quotas. */
  record PutNamespace(NamespaceSpec namespace) implements Event {}

  record SetPolicy(Policy policy) implements Event {}

  record SetShards(Shards shards) implements Event {}

  /** All the measurements that are fresh. The nodes need not exist. */
  record SetLoads(Map<String, MeasuredLoad> byNode) implements Event {}

  /**
   * For nodes that stand for other clusters: how much the queues have to share there. Gangs may
   * still be planned on all of the nodes' room.
   */
  record SetShared(Resources amounts) implements Event {}

  /** What an earlier process stored. Send it before the first decision. */
  record RestoreUsage(UsageHistory history) implements Event {}

  /**
   * An order to evict was carried out only in part, or not at all.
   *
   * @param culprit the uid of the pod whose eviction was refused
   * @param spared the uids of all the order's pods that were not evicted, the culprit included
   */
  record EvictionRefused(String culprit, List<String> spared, String message) implements Event {}

  /**
   * kube-scheduler has refused a pod since it was nominated.
   *
   * @param afterFilter whether it did so in a step that follows our filter verb
   */
  record SchedulerRefused(String uid, String message, boolean afterFilter) implements Event {}

  /** The held bind call of a pod has been hung up. */
  record BindAbandoned(String uid) implements Event {}

  /** The API server has refused a binding for good. Never sent while the outcome is unknown. */
  record BindFailed(String uid, String message) implements Event {}
}
