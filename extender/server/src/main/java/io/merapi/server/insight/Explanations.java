package io.merapi.server.insight;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.inquiry.Remedies;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.spec.GroupRef;
import io.merapi.kube.Failures;
import io.merapi.kube.Serialization;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why a gang waits, or what would become of a new one. */
final class Explanations {
  /** One try must not keep the engine from its work for long. */
  private static final int MOST_PODS = 5_000;

  private record Submission(@Nullable PodGroup podGroup, @Nullable List<Pod> pods) {}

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
    Submission submission = read(query.body());
    PodGroup group = Objects.requireNonNull(submission.podGroup());
    requireRightToTry(viewer, group.getMetadata().getNamespace());
    group.getMetadata().setCreationTimestamp(clock.instant().toString());
    Set<String> ignored = new LinkedHashSet<>();
    Supplier<Candidate> translated =
        counsel.ask(_ -> {
          try {
            Candidate candidate =
                counsel.foresee(group, Objects.requireNonNull(submission.pods()), ignored::add);
            return () -> candidate;
          } catch (RuntimeException unusable) {
            return () -> {
              throw Rejection.badRequest(
                  "the objects cannot be read: " + Failures.describe(unusable));
            };
          }
        });
    Candidate candidate = translated.get();
    Explanation explanation = counsel.ask(engine -> engine.inquiries().explain(candidate));
    return ExplanationAnswer.of(
        explanation, remediesFor(explanation, null), null, List.copyOf(ignored), viewer, subjects);
  }

  private List<String> remediesFor(Explanation explanation, @Nullable GroupRef inPlaceOf) {
    return explanation.waiting().pods().size() > MOST_PODS
        ? List.of()
        : Remedies.of(
            explanation,
            variant -> counsel.ask(engine -> engine.inquiries().tryOut(variant, inPlaceOf)));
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

  /** The answer tells no more than a submission would, or than the nodes and queues do. */
  private static void requireRightToTry(Viewers.Viewer viewer, String namespace) {
    boolean mayTry =
        Stream.of(Right.LIST_PODS, Right.LIST_JOBS)
                .anyMatch(right -> viewer.may(right.in(namespace).to("create", "")))
            || Stream.of(Right.LIST_NODES, Right.LIST_QUEUES, Right.LIST_PODGROUPS)
                .allMatch(viewer::may);
    if (!mayTry) {
      throw Rejection.forbidden(
          "user %s may create neither Jobs nor pods in namespace %s"
              .formatted(viewer.name(), namespace));
    }
  }

  private static Submission read(String body) {
    Submission submission;
    try {
      submission = Serialization.shared().unmarshal(body, Submission.class);
    } catch (RuntimeException unreadable) {
      throw Rejection.badRequest("the body cannot be read: " + Failures.describe(unreadable));
    }
    PodGroup group = submission == null ? null : submission.podGroup();
    List<Pod> pods = submission == null ? null : submission.pods();
    if (group == null
        || group.getMetadata() == null
        || Stream.of(group.getMetadata().getNamespace(), group.getMetadata().getName())
            .anyMatch(name -> name == null || name.isEmpty())
        || pods == null
        || pods.size() > MOST_PODS) {
      throw Rejection.badRequest(
          "post a podGroup with a namespace and a name, and at most %d pods".formatted(MOST_PODS));
    }
    return submission;
  }
}
