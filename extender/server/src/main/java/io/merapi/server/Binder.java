package io.merapi.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Names;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Failures;
import io.merapi.translate.GrantFormat;
import io.merapi.translate.Pods;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes bindings. It returns only once the outcome is known, so room is never freed on a guess.
 */
final class Binder {
  private static final Logger LOG = LoggerFactory.getLogger(Binder.class);

  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final Consumer<Boolean> outcomes;

  Binder(KubernetesClient client, Consumer<Boolean> outcomes) {
    this.client = client;
    this.outcomes = outcomes;
  }

  /** Returns why the pod is not bound to the node, or nothing if it is. */
  Optional<String> bind(Decision.Placement placement) {
    PodRef pod = placement.pod();
    while (true) {
      try {
        Optional<String> failure = tryToBind(placement);
        outcomes.accept(failure.isEmpty());
        return failure;
      } catch (KubernetesClientException failure) {
        LOG.warn(
            "Binding {}/{} will be tried again: {}",
            pod.namespace(),
            pod.name(),
            Failures.describe(failure));
      }
      LockSupport.parkNanos(RETRY_PAUSE.toNanos());
    }
  }

  private Optional<String> tryToBind(Decision.Placement placement) {
    PodRef pod = placement.pod();
    String node = placement.node();
    Binding binding =
        new BindingBuilder()
            .withNewMetadata()
            .withNamespace(pod.namespace())
            .withName(pod.name())
            .withUid(pod.uid())
            .addToAnnotations(annotationsOf(placement.loans()))
            .addToAnnotations(GrantFormat.annotationsOf(placement.grant(), node))
            .endMetadata()
            .withNewTarget()
            .withKind("Node")
            .withName(node)
            .endTarget()
            .build();
    try {
      client.raw(
          "/api/v1/namespaces/%s/pods/%s/binding".formatted(pod.namespace(), pod.name()),
          "POST",
          binding);
      return Optional.empty();
    } catch (KubernetesClientException failure) {
      // An earlier try may have landed although its answer was lost, so the pod has the last word.
      Pod current = client.pods().inNamespace(pod.namespace()).withName(pod.name()).get();
      if (current == null || !pod.uid().equals(current.getMetadata().getUid())) {
        return Optional.of("the pod is gone");
      }
      String boundTo = Pods.nodeOf(current);
      if (boundTo != null) {
        return boundTo.equals(node)
            ? Optional.empty()
            : Optional.of("it is already bound to " + boundTo);
      }
      if (!isFinal(failure)) {
        throw failure;
      }
      return Optional.of(Failures.describe(failure));
    }
  }

  /** The API server copies these to the pod as it binds it, so no crash can lose a loan. */
  static Map<String, String> annotationsOf(Set<Loan> loans) {
    return loans.stream()
        .sorted(Comparator.comparing(Loan::lender))
        .collect(
            groupingBy(
                loan -> loan.timed() ? Names.BACKFILLED_BEFORE : Names.BORROWED_FROM,
                mapping(Loan::lender, joining(","))));
  }

  /** An admission webhook that is down earns a 500, but surely before anything is stored. */
  private static boolean isFinal(KubernetesClientException failure) {
    int status = Failures.code(failure);
    return (status >= 400 && status < 500 && status != 401 && status != 408 && status != 429)
        || (status == 500 && Failures.describe(failure).contains("failed calling webhook"));
  }
}
