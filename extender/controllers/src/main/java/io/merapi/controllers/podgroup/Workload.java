package io.merapi.controllers.podgroup;

import io.merapi.api.Names;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an owner makes pods, which decides what gang minimum it can ever meet. */
sealed interface Workload {
  /** The minimum to enforce now, given the one that the user asked for. */
  default int minimum(int asked, Census census) {
    return asked;
  }

  /** Why the owner will never have that many pods at once, and what to change. */
  Optional<String> conflict(int asked, Census census);

  /** The same owner, where its gang must stay within one HyperNode. */
  default Workload confined() {
    return this;
  }

  /** Whether the owner is scaled to zero. */
  default boolean isEmptied() {
    return false;
  }

  private static Optional<String> tooFew(String setting, int value, int asked) {
    return value >= asked
        ? Optional.empty()
        : Optional.of(
            "group-min-member is %d but %s is only %d: raise the one or lower the other"
                .formatted(asked, setting, value));
  }

  /** A pod without a controller. */
  record BarePod() implements Workload {
    @Override
    public Optional<String> conflict(int asked, Census census) {
      return Optional.of(
          "group-min-member is %d but a pod without a controller is alone in its group: "
                  .formatted(asked)
              + "create a PodGroup and name it in "
              + Names.GROUP_NAME);
    }
  }

  /** A controller of which we know nothing. */
  record Other() implements Workload {
    @Override
    public Optional<String> conflict(int asked, Census census) {
      return Optional.empty();
    }
  }

  /** A ReplicaSet on its own, or a StatefulSet. */
  record Replicated(int replicas, boolean oneByOne) implements Workload {
    @Override
    public Optional<String> conflict(int asked, Census census) {
      if (!oneByOne || replicas < asked) {
        return tooFew("replicas", replicas, asked);
      }
      return Optional.of(
          "group-min-member is %d but podManagementPolicy OrderedReady makes each pod "
                  .formatted(asked)
              + "only once the one before is ready: use podManagementPolicy Parallel");
    }

    @Override
    public boolean isEmptied() {
      return replicas == 0;
    }
  }

  /** A DaemonSet. Its number of nodes is zero until its controller has counted them. */
  record Daemons(int nodes) implements Workload {
    @Override
    public Optional<String> conflict(int asked, Census census) {
      return nodes == 0
          ? Optional.empty()
          : tooFew("the DaemonSet's number of nodes", nodes, asked);
    }
  }

  /**
   * One ReplicaSet of a Deployment. The gang spans them all, so what the others have placed counts.
   *
   * @param step how many new pods a rollout makes before it waits for one to be ready
   */
  record Revision(
      int replicas, int deploymentReplicas, int step, int siblingReplicas, int siblingsPlaced)
      implements Workload {
    @Override
    public int minimum(int asked, Census census) {
      return Math.max(1, asked - siblingsPlaced);
    }

    @Override
    public Optional<String> conflict(int asked, Census census) {
      boolean stalled =
          siblingReplicas > siblingsPlaced
              && Math.max(replicas, (long) census.placed() + step) < minimum(asked, census);
      if (!stalled || deploymentReplicas < asked) {
        return tooFew("replicas", deploymentReplicas, asked);
      }
      return Optional.of(
          ("group-min-member is %d but too few old pods run, and maxSurge plus maxUnavailable let the "
                  + "rollout make only %d at a time: raise maxSurge to 100%%, or use strategy Recreate")
              .formatted(asked, step));
    }

    @Override
    public Workload confined() {
      return new ConfinedRevision(this);
    }

    @Override
    public boolean isEmptied() {
      return replicas == 0;
    }
  }

  /**
   * A revision that starts whole, as a first pod alone would tie the rest to a domain too small for
   * them.
   */
  record ConfinedRevision(Revision revision) implements Workload {
    /**
     * One that runs has its domain. While a rollout shrinks it, it must still replace lost pods.
     */
    @Override
    public int minimum(int asked, Census census) {
      return census.placed() > 0 && revision.siblingReplicas() > 0
          ? Math.clamp(revision.replicas(), 1, asked)
          : asked;
    }

    @Override
    public Optional<String> conflict(int asked, Census census) {
      boolean stalled =
          revision.siblingReplicas() > 0
              && Math.max(revision.replicas(), (long) census.placed() + revision.step()) < asked;
      if (!stalled || revision.deploymentReplicas() < asked) {
        return tooFew("replicas", revision.deploymentReplicas(), asked);
      }
      return Optional.of(
          ("a hard network topology needs all %d new pods at once, but maxSurge plus maxUnavailable let the "
                  + "rollout make only %d: raise maxSurge to 100%%, or use strategy Recreate")
              .formatted(asked, revision.step()));
    }
  }

  /**
   * A batch Job.
   *
   * @param completions null if the Job stops making pods at its first success
   * @param finished completions that no new pod will be made for
   */
  record Batch(int parallelism, @Nullable Integer completions, int finished) implements Workload {
    /** The last pods do not wait for partners that have finished and been deleted. */
    @Override
    public int minimum(int asked, Census census) {
      return finished == 0
          ? asked
          : Math.clamp((long) remaining(census) + census.succeeded(), 1, asked);
    }

    @Override
    public Optional<String> conflict(int asked, Census census) {
      if (finished == 0 && completions != null && completions < parallelism) {
        return tooFew("completions", completions, asked);
      }
      return (long) parallelism + census.succeeded() < minimum(asked, census)
          ? tooFew("parallelism", parallelism, asked)
          : Optional.empty();
    }

    private int remaining(Census census) {
      return completions == null ? census.live() : completions - finished;
    }
  }
}
