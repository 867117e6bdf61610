package io.merapi.engine.protocol;

import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;

/** Something that has happened outside. Repeating an event changes nothing. */
public sealed interface Event {
  record PutNode(NodeSpec node) implements Event {}

  record RemoveNode(String name) implements Event {}

  record PutPod(PodSpec pod) implements Event {}

  record RemovePod(String uid) implements Event {}

  /** The stored phase matters only when the group is first seen: it is what a restart remembers. */
  record PutGroup(GroupSpec group, GroupPhase storedPhase) implements Event {}

  record RemoveGroup(GroupRef ref) implements Event {}

  record PutQueue(QueueSpec queue) implements Event {}

  record RemoveQueue(String name) implements Event {}

  record PutDomain(DomainSpec domain) implements Event {}

  record RemoveDomain(String name) implements Event {}

  record SetPolicy(Policy policy) implements Event {}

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
