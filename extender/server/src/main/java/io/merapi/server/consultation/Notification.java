package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** News for the service. Those about one subject are sent in order. */
record Notification(Verb verb, String subject, Function<Requests, ObjectNode> body) {
  static Notification ofBinding(Pod pod) {
    return about(pod, Verb.ALLOCATE_FUNC, TaskStatus.ALLOCATED);
  }

  static Notification ofRelease(Pod pod) {
    return about(pod, Verb.DEALLOCATE_FUNC, TaskStatus.RELEASING);
  }

  static Notification ofAdmission(PodGroup group) {
    return new Notification(
        Verb.JOB_ENQUEUED, group.getMetadata().getUid(), requests -> requests.job(group));
  }

  /** Returns whether the service took it. */
  boolean send(Session session) {
    Class<?> reply = verb == Verb.JOB_ENQUEUED ? Replies.Unread.class : Replies.Receipt.class;
    return session.tell(verb, () -> body.apply(session.requests()), reply) == null;
  }

  private static Notification about(Pod pod, Verb verb, TaskStatus status) {
    return new Notification(
        verb, pod.getMetadata().getUid(), requests -> requests.task(pod, status));
  }
}
