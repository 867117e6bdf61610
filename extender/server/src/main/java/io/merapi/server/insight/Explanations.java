package io.merapi.server.insight;

import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.inquiry.Remedies;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupRef;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a gang waits, or what would become of a new one. */
final class Explanations {
  /** On a very large cluster, the changes that are not tried by then are left out. */
  private static final Duration TIME_FOR_REMEDIES = Duration.ofSeconds(15);

  private static final Prospect UNTRIED =
      new Prospect.Waits(new Reason(Reason.Cause.NO_ROOM, "it was not tried"));

  private final Counsel counsel;
  private final Subjects subjects;
  private final InstantSource clock;

  Explanations(Counsel counsel, Subjects subjects, InstantSource clock) {
    this.counsel = counsel;
    this.subjects = subjects;
    this.clock = clock;
  }

  ExplanationAnswer ofExisting(Query query, Viewers.Viewer viewer) {
    Subjects.Subject subject = subjectOf(query, viewer);
    GroupRef ref = subject.group();
    Explanation explanation =
        counsel
            .ask(engine -> Optional.ofNullable(engine.inquiries().explain(ref, subject.podUid())))
            .orElseThrow(() ->
                Rejection.notFound(
                    subject.podUid() == null
                        ? "there is no PodGroup %s in namespace %s"
                            .formatted(ref.name(), ref.namespace())
                        : "the pod is in no PodGroup that Merapi knows; see its schedulerName and its events"));
    return ExplanationAnswer.of(
        explanation,
        remediesFor(explanation, ref),
        subjects.lastEvictionOf(ref).orElse(null),
        List.of(),
        viewer,
        subjects);
  }

  ExplanationAnswer ofNewcomer(Query query, Viewers.Viewer viewer) {
    Submission submission = Submission.read(query.body());
    PodGroup group = submission.podGroup();
    requireRightToTry(viewer, group.getMetadata().getNamespace());
    group.getMetadata().setCreationTimestamp(clock.instant().toString());
    Set<String> ignored = new LinkedHashSet<>();
    Candidate candidate = foresee(submission, ignored::add);
    Explanation explanation = counsel.ask(engine -> engine.inquiries().explain(candidate));
    return ExplanationAnswer.of(
        explanation, remediesFor(explanation, null), null, List.copyOf(ignored), viewer, subjects);
  }

  private Candidate foresee(Submission submission, Consumer<String> ignored) {
    Candidate candidate;
    try {
      candidate =
          counsel.ask(_ -> counsel.foresee(submission.podGroup(), submission.pods(), ignored));
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof TimeoutException) {
        throw failure;
      }
      throw Rejection.badRequest("the objects cannot be read: " + Failures.describe(failure));
    }
    if (!Submission.isModest(candidate)) {
      throw Submission.tooIntricate();
    }
    return candidate;
  }

  private List<String> remediesFor(Explanation explanation, @Nullable GroupRef inPlaceOf) {
    Instant deadline =
        clock
            .instant()
            .plus(Submission.isModest(explanation.waiting()) ? TIME_FOR_REMEDIES : Duration.ZERO);
    return Remedies.of(
        explanation,
        (variant, mayEvict) ->
            clock.instant().isBefore(deadline)
                ? counsel.ask(engine -> engine.inquiries().tryOut(variant, inPlaceOf, mayEvict))
                : UNTRIED);
  }

  /** The right comes first, so that nobody learns what exists without it. */
  private Subjects.Subject subjectOf(Query query, Viewers.Viewer viewer) {
    String namespace = query.parameter("namespace");
    String name = query.parameter("name");
    if (namespace.isEmpty() || name.isEmpty()) {
      throw Rejection.badRequest("give a kind, a namespace and a name");
    }
    Consumer<Right> require = right -> viewer.require(right.in(namespace).to("get", name));
    return switch (query.parameter("kind")) {
      case "job" -> {
        require.accept(Right.LIST_JOBS);
        yield subjects.ofJob(namespace, name);
      }
      case "pod" -> {
        require.accept(Right.LIST_PODS);
        yield subjects.ofPod(namespace, name);
      }
      case "podgroup" -> {
        require.accept(Right.LIST_PODGROUPS);
        yield new Subjects.Subject(new GroupRef(namespace, name), null);
      }
      default -> throw Rejection.badRequest("kind must be job, podgroup or pod");
    };
  }

  /** The answer tells no more than a submission would, or than the nodes, queues and pods do. */
  static void requireRightToTry(Viewers.Viewer viewer, String namespace) {
    boolean mayTry =
        Stream.of(Right.LIST_PODS, Right.LIST_JOBS)
                .anyMatch(right -> viewer.may(right.in(namespace).to("create", "")))
            || Stream.of(Right.LIST_NODES, Right.LIST_QUEUES, Right.LIST_PODS)
                .allMatch(viewer::may);
    if (!mayTry) {
      throw Rejection.forbidden(
          "user %s may create neither Jobs nor pods in namespace %s"
              .formatted(viewer.name(), namespace));
    }
  }
}
