package io.merapi.server.eviction;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusDetails;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.JobNames;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Clients;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.translate.Pods;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The Eviction API of a real cluster. */
final class LiveEvictionApi implements EvictionApi {
  /** Longer than the 10 s that the API server gives a webhook by default. */
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(15);

  private final KubernetesClient client;
  private final Function<PodRef, Optional<Pod>> cachedPods;
  private final Predicate<GroupRef> groupExists;

  LiveEvictionApi(
      KubernetesClient client,
      Function<PodRef, Optional<Pod>> cachedPods,
      Predicate<GroupRef> groupExists) {
    // Left to itself, fabric8 repeats a refusal by 429 or 500, long after its order has lapsed.
    this.client = Clients.withoutRetries(client, REQUEST_TIMEOUT);
    this.cachedPods = cachedPods;
    this.groupExists = groupExists;
  }

  @Override
  public Optional<Pod> findLive(PodRef ref) {
    return cachedPods.apply(ref).filter(pod -> isLive(pod, ref));
  }

  @Override
  public boolean exists(GroupRef group) {
    return groupExists.test(group);
  }

  @Override
  public Optional<Refusal> rehearse(PodRef pod) {
    return post(pod, "?dryRun=All");
  }

  @Override
  public Optional<Refusal> checkBudgets(List<Pod> pods) {
    PodRef first = Pods.refOf(pods.getFirst());
    try {
      var budgets = client.policy().v1().podDisruptionBudget().inNamespace(first.namespace());
      return budgets.list().getItems().stream()
          .flatMap(budget -> Overdrafts.find(budget, pods).stream())
          .findFirst();
    } catch (KubernetesClientException failure) {
      return Optional.of(refusalOf(first, failure));
    }
  }

  @Override
  public Optional<Refusal> evict(PodRef pod) {
    return findLive(pod).flatMap(this::mark).or(() -> post(pod, ""));
  }

  /** Tells a Job's controller, even one that starts later, whose eviction this is. */
  private Optional<Refusal> mark(Pod pod) {
    try {
      if (pod.hasFinalizer(JobNames.TRACKING)) {
        MergePatch.of(pod)
            .set(Instant.now().toString(), "metadata", "annotations", JobNames.EVICTION_ORDERED)
            .apply(client);
      }
      return Optional.empty();
    } catch (KubernetesClientException failure) {
      // A webhook that forbids the mark must not thereby protect the pod.
      return Optional.of(refusalOf(Pods.refOf(pod), failure))
          .filter(refusal -> refusal.kind() == Refusal.Kind.PASSING && !Failures.isGone(failure));
    }
  }

  private Optional<Refusal> post(PodRef pod, String query) {
    Eviction eviction =
        new EvictionBuilder()
            .withNewMetadata()
            .withNamespace(pod.namespace())
            .withName(pod.name())
            .endMetadata()
            .withDeleteOptions(
                new DeleteOptionsBuilder().withNewPreconditions(null, pod.uid()).build())
            .build();
    try {
      client.raw(
          "/api/v1/namespaces/%s/pods/%s/eviction%s".formatted(pod.namespace(), pod.name(), query),
          "POST",
          eviction);
      return Optional.empty();
    } catch (KubernetesClientException failure) {
      // The pod has the last word: a lost answer may have been a yes, a budget may have spoken for
      // a successor of the same name, and a webhook may answer with any code, even 404.
      return hasLeft(pod) ? Optional.empty() : Optional.of(refusalOf(pod, failure));
    }
  }

  private boolean hasLeft(PodRef ref) {
    try {
      Pod pod = client.pods().inNamespace(ref.namespace()).withName(ref.name()).get();
      return pod == null || !isLive(pod, ref);
    } catch (KubernetesClientException _) {
      return false;
    }
  }

  private static boolean isLive(Pod pod, PodRef ref) {
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return ref.uid().equals(pod.getMetadata().getUid())
        && !pod.isMarkedForDeletion()
        && !"Succeeded".equals(phase)
        && !"Failed".equals(phase);
  }

  private static Refusal refusalOf(PodRef pod, KubernetesClientException failure) {
    return new Refusal(
        pod,
        mayPass(failure) ? Refusal.Kind.PASSING : Refusal.Kind.FIRM,
        Failures.describe(failure));
  }

  private static boolean mayPass(KubernetesClientException failure) {
    String message = Failures.describe(failure);
    if (message.contains("admission webhook") || message.contains("ValidatingAdmissionPolicy")) {
      return false;
    }
    int code = Failures.code(failure);
    return switch (code) {
      case 0, 401, 404, 408, 409 -> true;
      case 429 -> !isBudgetSpent(failure.getStatus());
      case 500 -> message.contains("etcdserver");
      default -> code > 500;
    };
  }

  /**
   * Priority and fairness also answers 429, but names no budget. A budget whose status is not up to
   * date does, and says when to ask again.
   */
  private static boolean isBudgetSpent(@Nullable Status status) {
    StatusDetails details = status == null ? null : status.getDetails();
    return details != null
        && Objects.requireNonNullElse(details.getRetryAfterSeconds(), 0) == 0
        && Absent.asEmpty(details.getCauses()).stream()
            .anyMatch(cause -> "DisruptionBudget".equals(cause.getReason()));
  }
}
