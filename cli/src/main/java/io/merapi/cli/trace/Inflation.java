package io.merapi.cli.trace;

import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Shuffles a list of jobs, and brings its demand for GPUs to a target, as Weng et al. do. */
public final class Inflation {
  private static final int MOST_JOBS = 2_000_000;

  private Inflation() {}

  /** The target is in thousandths of a GPU. */
  public static Trace of(Trace trace, long target, Random random) {
    List<TraceJob> original =
        trace.jobs().stream().sorted(Comparator.comparing(TraceJob::name)).toList();
    long total = original.stream().mapToLong(Inflation::demandOf).sum();
    if (total == 0 || (double) target / total * original.size() > MOST_JOBS) {
      throw new Failure(Exit.BAD_INPUT, "the trace asks for too few GPUs to be inflated so far");
    }
    List<TraceJob> jobs = new ArrayList<>(original);
    Collections.shuffle(jobs, random);
    boolean isTooLarge = total > target;
    while (total > target) {
      total -= demandOf(jobs.remove(random.nextInt(jobs.size())));
    }
    while (!isTooLarge) {
      TraceJob drawn = original.get(random.nextInt(original.size()));
      // The paper's test goes by one GPU of the pod, and its total by all.
      isTooLarge = total + drawn.need().gpuMilli() > target;
      if (!isTooLarge) {
        jobs.add(drawn);
        total += demandOf(drawn);
      }
    }
    return new Trace(jobs.stream().map(TraceJob::untimed).toList(), trace.unusable());
  }

  private static long demandOf(TraceJob job) {
    return job.pods() * job.need().totalGpuMilli();
  }
}
