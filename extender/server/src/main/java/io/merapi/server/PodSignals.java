package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import io.merapi.translate.Pods;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps just the pods that are shown reading as unschedulable. Autoscalers go by the reason of the
 * condition PodScheduled, and never look at gates. A gated pod's reason is ours alone to write. An
 * ungated pod's is also kube-scheduler's, so that one is hidden by an annotation too.
 */
final class PodSignals {
  /** What an autoscaler is to make of a pod. */
  enum Signal {
    SHOWN,
    HIDDEN,
    /** Whatever it would without us. */
    NONE
  }

  private static final String UNSCHEDULABLE = "Unschedulable";
  private static final String GATED = "SchedulingGated";
  private static final String HELD = PodMessages.HELD;

  /** Cluster Autoscaler passes over a pod that is younger than this annotation says. */
  private static final String SCALE_UP_DELAY =
      "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";

  private static final String A_CENTURY = "876000h";
  private static final Pattern REFUSAL_BY_PLUGINS = Pattern.compile("0/\\d+ nodes are available");
  private static final int WORKERS = 4;

  private final KubernetesClient client;
  private final OurPods pods;
  private final WorkQueue<PodRef> queue = new WorkQueue<>("pod-signals", this::reconcile);

  /** Null while autoscaling is off. */
  private volatile @Nullable Set<PodRef> shown;

  private volatile boolean isStarted;

  PodSignals(KubernetesClient client, OurPods pods) {
    this.client = client;
    this.pods = pods;
    pods.listen(this::noteChange, _ -> {});
  }

  /** Shows these pods, and hides all others. */
  void show(Set<PodRef> next) {
    change(next);
  }

  void switchOff() {
    change(null);
  }

  private void change(@Nullable Set<PodRef> next) {
    Set<PodRef> before = shown;
    shown = next;
    if (!isStarted || (before == null) != (next == null)) {
      if (!isStarted) {
        isStarted = true;
        queue.start(WORKERS);
      }
      pods.list().forEach(this::noteChange);
    } else if (before != null && next != null) {
      // Those that are hidden go first, as they make room within the limits.
      before.stream().filter(pod -> !next.contains(pod)).forEach(queue::add);
      next.stream().filter(pod -> !before.contains(pod)).forEach(queue::add);
    }
  }

  private void noteChange(Pod pod) {
    boolean isMarked = OurPods.needsNode(pod) && PodMessages.unscheduled(pod).isPresent();
    if (isStarted && (isMarked || hasOurDelay(pod))) {
      queue.add(Pods.refOf(pod));
    }
  }

  private void reconcile(PodRef ref) {
    Pod pod = pods.find(ref).orElse(null);
    if (pod == null) {
      return;
    }
    Set<PodRef> current = shown;
    Signal signal =
        current == null ? Signal.NONE : current.contains(ref) ? Signal.SHOWN : Signal.HIDDEN;
    try {
      if (pods.isDirect(pod)) {
        write(pod, conditionOfDirect(pod, signal));
      } else {
        writeDelay(write(pod, conditionFor(pod, signal)), signal);
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }

  private Pod write(Pod pod, @Nullable PodCondition wanted) {
    if (wanted == null) {
      return pod;
    }
    MergePatch<Pod> patch = MergePatch.of(pod).ifUnchanged();
    PodMessages.replace(patch, pod, wanted);
    return patch.applyToStatus(client);
  }

  private void writeDelay(Pod pod, Signal signal) {
    boolean isWanted = needsDelay(pod, signal);
    if (isWanted != hasOurDelay(pod)) {
      MergePatch.of(pod)
          .ifUnchanged()
          .set(isWanted ? A_CENTURY : null, "metadata", "annotations", SCALE_UP_DELAY)
          .apply(client);
    }
  }

  /** The condition PodScheduled as it should be, or null if it is to be left alone. */
  static @Nullable PodCondition conditionFor(Pod pod, Signal signal) {
    PodCondition old = PodMessages.unscheduled(pod).orElse(null);
    // Autoscalers pass over a nominated pod, whatever its reason.
    if (old == null || !OurPods.needsNode(pod) || PodMessages.nominationOf(pod) != null) {
      return null;
    }
    String reason = Objects.requireNonNullElse(old.getReason(), "");
    String message = Objects.requireNonNullElse(old.getMessage(), "");
    PodConditionBuilder next = new PodConditionBuilder(old);
    if (PodMessages.hasOurGate(pod)) {
      if (signal != Signal.SHOWN) {
        return reason.equals(UNSCHEDULABLE) ? next.withReason(GATED).build() : null;
      }
      // Unmarked words beside this reason would pass for a refusal by kube-scheduler.
      next.withMessage(
          PodMessages.isMarked(message) ? message : PodMessages.mark("waiting for nodes"));
      return reason.equals(UNSCHEDULABLE) ? null : next.withReason(UNSCHEDULABLE).build();
    }
    if (signal != Signal.HIDDEN) {
      return reason.equals(HELD) ? next.withReason(UNSCHEDULABLE).build() : null;
    }
    // Any write wakes a pod that no plugin refused, and kube-scheduler would put its reason back.
    boolean staysAsleep =
        REFUSAL_BY_PLUGINS.matcher(message).lookingAt() && !PodMessages.isMarked(message);
    return reason.equals(UNSCHEDULABLE) && staysAsleep ? next.withReason(HELD).build() : null;
  }

  /** The same in the direct lane, where nobody else writes that condition. */
  static @Nullable PodCondition conditionOfDirect(Pod pod, Signal signal) {
    String wanted = signal == Signal.SHOWN ? UNSCHEDULABLE : HELD;
    return PodMessages.unscheduled(pod)
        .filter(_ ->
            OurPods.needsNode(pod) && Absent.asEmpty(pod.getSpec().getSchedulingGates()).isEmpty())
        .filter(old -> !wanted.equals(old.getReason()))
        .map(old -> new PodConditionBuilder(old).withReason(wanted).build())
        .orElse(null);
  }

  /** A delay that the pod's owner has set is left as it is. */
  static boolean needsDelay(Pod pod, Signal signal) {
    if (signal != Signal.HIDDEN || !OurPods.needsNode(pod) || PodMessages.hasOurGate(pod)) {
      return false;
    }
    return hasOurDelay(pod)
        || (!Metadata.annotations(pod).containsKey(SCALE_UP_DELAY)
            && PodMessages.nominationOf(pod) == null
            && PodMessages.unscheduled(pod)
                .map(PodCondition::getReason)
                .filter(Set.of(UNSCHEDULABLE, HELD)::contains)
                .isPresent());
  }

  private static boolean hasOurDelay(Pod pod) {
    return A_CENTURY.equals(Metadata.annotations(pod).get(SCALE_UP_DELAY));
  }
}
