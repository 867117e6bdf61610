package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.engine.spec.Disruption;
import io.merapi.engine.spec.Loan;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a pod says about eviction. A protection that cannot be read protects for good. */
final class Disruptions {
  /** The {@code preemptionPolicy} of a pod or a PriorityClass that evicts nothing. */
  static final String NEVER = "Never";

  private static final Set<String> CRITICAL_CLASSES =
      Set.of("system-cluster-critical", "system-node-critical");

  private Disruptions() {}

  static Disruption of(Pod pod, Consumer<String> ignored) {
    boolean preemptable = new Marks(pod, ignored).permitsEviction(Names.PREEMPTABLE);
    Optional<Long> cooldown = cooldownOf(pod, ignored);
    return new Disruption(
        preemptable && cooldown.isPresent() && !isCritical(pod),
        !NEVER.equals(pod.getSpec().getPreemptionPolicy()),
        cooldown.orElse(0L),
        Metadata.controller(pod).isPresent(),
        loansOf(pod));
  }

  private static boolean isCritical(Pod pod) {
    return "kube-system".equals(pod.getMetadata().getNamespace())
        || CRITICAL_CLASSES.contains(
            Objects.requireNonNullElse(pod.getSpec().getPriorityClassName(), ""));
  }

  /** Empty if it cannot be read. For this name, Volcano looks at the label first. */
  private static Optional<Long> cooldownOf(Pod pod, Consumer<String> ignored) {
    String text =
        Metadata.labels(pod)
            .getOrDefault(
                Names.COOLDOWN_TIME,
                Metadata.annotations(pod).getOrDefault(Names.COOLDOWN_TIME, ""));
    Optional<Long> millis =
        text.isEmpty() ? Optional.of(0L) : Marks.millisOf(text).filter(each -> each >= 0);
    if (millis.isEmpty()) {
      ignored.accept(
          "the pod is never evicted, as its %s of %s is not a duration such as 90s or 1h30m"
              .formatted(Names.COOLDOWN_TIME, Marks.quote(text)));
    }
    return millis;
  }

  /** Only a binding makes a loan. A waiting pod that shows one was copied from another. */
  private static Set<Loan> loansOf(Pod pod) {
    if (Pods.nodeOf(pod) == null) {
      return Set.of();
    }
    return Stream.concat(
            lendersIn(pod, Names.BORROWED_FROM).map(uid -> new Loan(uid, false)),
            lendersIn(pod, Names.BACKFILLED_BEFORE).map(uid -> new Loan(uid, true)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Stream<String> lendersIn(Pod pod, String annotation) {
    return Metadata.annotation(pod, annotation).stream()
        .flatMap(uids -> Stream.of(uids.split(",")))
        .map(String::strip)
        .filter(uid -> !uid.isEmpty());
  }
}
