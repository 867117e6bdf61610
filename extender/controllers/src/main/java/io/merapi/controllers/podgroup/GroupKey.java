package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.PodGroupNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.kube.Watch;

/** Names a PodGroup, which need not exist. */
record GroupKey(String namespace, String name) {
  static GroupKey of(PodGroup group) {
    return new GroupKey(group.getMetadata().getNamespace(), group.getMetadata().getName());
  }

  static GroupKey ofMember(Pod pod) {
    return new GroupKey(pod.getMetadata().getNamespace(), PodGroupNames.of(pod));
  }

  static GroupKey ofOwner(HasMetadata owner) {
    return new GroupKey(
        owner.getMetadata().getNamespace(), PodGroupNames.forOwner(owner.getMetadata().getUid()));
  }

  @Override
  public String toString() {
    return Watch.key(namespace, name);
  }
}
