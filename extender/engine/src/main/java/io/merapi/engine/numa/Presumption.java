package io.merapi.engine.numa;

import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.PodSpec;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Guesses whose CPUs are counted in a report that names nobody, so that none count twice. */
final class Presumption {
  private final long reported;
  private final Set<String> boundSince = new HashSet<>();
  private long mostExplained;

  Presumption(long reportedCpus) {
    reported = reportedCpus;
  }

  void noteBound(String uid) {
    boundSince.add(uid);
  }

  /** The uids of those bound pods that the report is taken to count. */
  Set<String> among(List<PodSpec> bound) {
    boundSince.retainAll(bound.stream().map(pod -> pod.ref().uid()).collect(Collectors.toSet()));
    Set<String> counted = new HashSet<>();
    long explained = 0;
    for (PodSpec pod :
        bound.stream()
            .sorted(Comparator.comparing(this::isLater).thenComparing(pod -> !isRunning(pod)))
            .toList()) {
      // A pod that takes over the very CPUs of one that has ended brings no new report.
      long limit = isLater(pod) ? (isRunning(pod) ? mostExplained : 0) : reported;
      if (explained + cpusOf(pod) <= limit) {
        explained += cpusOf(pod);
        mostExplained = Math.max(mostExplained, explained);
        counted.add(pod.ref().uid());
      }
    }
    return counted;
  }

  private boolean isLater(PodSpec pod) {
    return boundSince.contains(pod.ref().uid());
  }

  private static boolean isRunning(PodSpec pod) {
    return pod.phase() == PodSpec.Phase.RUNNING;
  }

  private static long cpusOf(PodSpec pod) {
    return pod.shape().numa().containers().stream()
        .filter(container -> !container.lends())
        .mapToLong(NumaWish.Container::cpus)
        .sum();
  }
}
