package io.merapi.policy.job;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;

/**
 * What a plugin does for one job.
 *
 * @param companions they exist before any pod does, and go when the job's pods are all stopped
 * @param outfitter changes each pod before it is created, perhaps several at once. It is also tried
 *     on pods that are never created, and may refuse the job as {@link JobPlugin#plan} does.
 */
public record Plan(List<Companion> companions, Consumer<PodDraft> outfitter) {
  public static final Plan NOTHING = forPods(_ -> {});

  public Plan {
    companions = List.copyOf(companions);
    requireNonNull(outfitter, "outfitter");
  }

  public static Plan forPods(Consumer<PodDraft> outfitter) {
    return new Plan(List.of(), outfitter);
  }
}
