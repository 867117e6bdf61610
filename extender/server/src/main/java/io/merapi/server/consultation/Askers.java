package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.ExtenderSettings.Verb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The waiting pods and the groups, as the translator last described them. Each is passed on with
 * the answers to its questions, and again when those change. For the engine's thread.
 */
final class Askers {
  private final Inventory inventory;
  private final Consumer<Event> engine;
  private final Map<String, PodSpec> waiting = new LinkedHashMap<>();
  private final Map<GroupRef, Set<String>> waitingOf = new HashMap<>();
  private final Map<GroupRef, Event.PutGroup> groups = new LinkedHashMap<>();
  private final Set<GroupRef> unadmitted = new HashSet<>();
  private @Nullable Consultation consultation;

  Askers(Inventory inventory, Consumer<Event> engine) {
    this.inventory = inventory;
    this.engine = engine;
  }

  /** Drops every answer. With no consultation, nobody is held. */
  void consult(@Nullable Consultation next) {
    consultation = next;
    groups.values().forEach(this::passOn);
    waiting.values().forEach(this::passOn);
  }

  void putPod(PodSpec pod) {
    String uid = pod.ref().uid();
    PodSpec.Membership member = pod.membership();
    forgetPod(uid);
    if (member != null && pod.needsNode()) {
      waiting.put(uid, pod);
      waitingOf.computeIfAbsent(member.group(), _ -> new LinkedHashSet<>()).add(uid);
    }
    passOn(pod);
  }

  void removePod(String uid) {
    forgetPod(uid);
    answersTo(uid, List.of());
  }

  void putGroup(Event.PutGroup event) {
    GroupSpec group = event.group();
    Event.PutGroup old = groups.put(group.ref(), event);
    boolean isNew = old == null || !old.group().uid().equals(group.uid());
    if (isNew && event.storedPhase() == GroupPhase.PENDING) {
      unadmitted.add(group.ref());
    }
    passOn(event);
    if (old == null || isNew || !old.group().queue().equals(group.queue())) {
      passOnPodsOf(group.ref());
    }
  }

  void removeGroup(GroupRef ref) {
    Event.PutGroup old = groups.remove(ref);
    unadmitted.remove(ref);
    if (old != null) {
      answersTo(old.group().uid(), List.of());
      passOnPodsOf(ref);
    }
  }

  /** Returns whether this is news. Admission is final, so the group is not asked about again. */
  boolean noteAdmitted(GroupRef ref, String uid) {
    Event.PutGroup event = groups.get(ref);
    if (event == null || !event.group().uid().equals(uid) || !unadmitted.remove(ref)) {
      return false;
    }
    if (consultation != null) {
      passOn(event);
    }
    return true;
  }

  void takeNews(List<Inquiry> news) {
    Set<String> pods = new LinkedHashSet<>();
    for (Inquiry inquiry : news) {
      if (inquiry.question() instanceof Question.Admission admission) {
        Optional.ofNullable(groups.get(admission.group())).ifPresent(this::passOn);
      } else {
        pods.addAll(inquiry.askers());
      }
    }
    passOnPods(pods);
  }

  Stream<Pod> waitingPodsOf(GroupRef group) {
    return waitingOf.getOrDefault(group, Set.of()).stream()
        .flatMap(uid -> inventory.findPod(uid).stream());
  }

  private void forgetPod(String uid) {
    PodSpec old = waiting.remove(uid);
    if (old != null) {
      waitingOf.computeIfPresent(
          Objects.requireNonNull(old.membership()).group(),
          (_, uids) -> uids.remove(uid) && uids.isEmpty() ? null : uids);
    }
  }

  private void passOnPodsOf(GroupRef group) {
    if (consultation != null) {
      passOnPods(waitingOf.getOrDefault(group, Set.of()));
    }
  }

  private void passOnPods(Set<String> uids) {
    uids.stream().map(waiting::get).filter(Objects::nonNull).forEach(this::passOn);
  }

  private void passOn(PodSpec pod) {
    engine.accept(
        new Event.PutPod(Amendments.of(pod, answersTo(pod.ref().uid(), questionsOf(pod)))));
  }

  private void passOn(Event.PutGroup event) {
    List<Answer> answers = answersTo(event.group().uid(), questionsOf(event.group()));
    engine.accept(answers.isEmpty() ? event : Amendments.of(event, answers.getFirst()));
  }

  /** Also withdraws the asker's other questions. */
  private List<Answer> answersTo(String asker, List<Question> questions) {
    if (consultation == null) {
      return List.of();
    }
    ExtenderSettings settings = consultation.settings();
    return consultation.inquiries().enrol(asker, questions).stream()
        .map(inquiry ->
            Objects.requireNonNullElseGet(inquiry.answer(), () -> Answer.awaited(settings)))
        .toList();
  }

  private List<Question> questionsOf(PodSpec pod) {
    PodSpec.Membership member = pod.membership();
    if (consultation == null || member == null || !pod.needsNode() || member.obstacle() != null) {
      return List.of();
    }
    ExtenderSettings settings = consultation.settings();
    List<Question> questions = new ArrayList<>();
    Event.PutGroup event = groups.get(member.group());
    if (event != null && settings.uses(Verb.QUEUE_OVERUSED)) {
      questions.add(new Question.Overuse(event.group().queue()));
    }
    if (event != null && settings.uses(Verb.JOB_READY)) {
      questions.add(new Question.Readiness(member.group(), event.group().uid()));
    }
    if ((settings.uses(Verb.PREDICATE) || settings.uses(Verb.PRIORITIZE))
        && inventory.findPod(pod.ref().uid()).filter(consultation::manages).isPresent()) {
      ShapeSpec shape = pod.shape();
      questions.add(
          new Question.Placement(member.group(), member.role(), shape.request(), shape.nodeRule()));
    }
    return questions;
  }

  /** Volcano admits a group with no minResources unasked, so a service may rely on them. */
  private List<Question> questionsOf(GroupSpec group) {
    boolean asks =
        consultation != null
            && consultation.settings().uses(Verb.JOB_ENQUEUEABLE)
            && unadmitted.contains(group.ref())
            && group.fault() == null
            && inventory
                .findGroup(group.uid())
                .filter(object -> !object.getSpec().minResources().isEmpty())
                .isPresent();
    return asks ? List.of(new Question.Admission(group.ref(), group.uid())) : List.of();
  }
}
