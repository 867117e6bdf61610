package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.GroupRef;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One putting of a question, on a session's threads.
 *
 * @param asker the uid of a pod or group that has the question
 * @param earlier the answer to bring up to date, or null to ask afresh
 */
record Interview(
    Question question, String asker, Inventory.Moment moment, @Nullable Earlier earlier) {
  /** An answer, and when it was asked for. */
  record Earlier(Answer answer, Inventory.Moment moment) {}

  /** Empty if what it is about does not exist. */
  Optional<Answer> conduct(Session session) {
    try {
      return Optional.ofNullable(
          switch (question) {
            case Question.Placement placement -> askAboutNodes(placement, session);
            case Question.Admission admission -> askToAdmit(admission.group(), session);
            case Question.Readiness readiness -> askIfReady(readiness.group(), session);
            case Question.Overuse(String queue) -> askIfOverused(queue, session);
          });
    } catch (CallFailure failure) {
      return Optional.of(Answer.after(failure, session.settings()));
    }
  }

  /** About how many calls it takes. */
  long cost() {
    if (!(question instanceof Question.Placement)) {
      return 1;
    }
    long changed =
        earlier == null ? Long.MAX_VALUE : moment.nodeChanges() - earlier.moment().nodeChanges();
    return 1 + Math.min(changed, moment.nodes().size());
  }

  private @Nullable Answer askAboutNodes(Question.Placement placement, Session session)
      throws CallFailure {
    Pod pod = session.cluster().pod(asker);
    return pod == null
        ? null
        : new NodeSurvey(session, pod, placement.ownRule(), moment).conduct(earlier);
  }

  private static @Nullable Answer askToAdmit(GroupRef ref, Session session) throws CallFailure {
    PodGroup group = session.cluster().groups().get(ref);
    if (group == null) {
      return null;
    }
    Replies.Vote vote =
        session.call(Verb.JOB_ENQUEUEABLE, () -> session.requests().job(group), Replies.Vote.class);
    return vote.status() < 0
        ? Answer.refusal(session.settings(), "refuses to admit it")
        : Answer.CONSENT;
  }

  private static @Nullable Answer askIfReady(GroupRef ref, Session session) throws CallFailure {
    PodGroup group = session.cluster().groups().get(ref);
    if (group == null) {
      return null;
    }
    Replies.Readiness readiness =
        session.call(
            Verb.JOB_READY, () -> session.requests().jobAsIfPlaced(group), Replies.Readiness.class);
    return readiness.status()
        ? Answer.CONSENT
        : Answer.refusal(session.settings(), "says that its job is not ready");
  }

  private static @Nullable Answer askIfOverused(String name, Session session) throws CallFailure {
    Queue queue = session.cluster().queues().get(name);
    if (queue == null) {
      return null;
    }
    Replies.Overuse overuse =
        session.call(
            Verb.QUEUE_OVERUSED, () -> session.requests().queue(queue), Replies.Overuse.class);
    return overuse.overused()
        ? Answer.refusal(session.settings(), "says that queue %s is overused".formatted(name))
        : Answer.CONSENT;
  }
}
