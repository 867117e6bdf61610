package io.merapi.bench.engine;

import io.merapi.engine.spec.ShapeSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Pods a second, from being submitted to being seen bound, while about 70% of GPUs are taken. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 3)
@Measurement(iterations = 5, time = 2)
public class PlacingBenchmark {
  private static final int BATCH = 512;
  private static final List<Integer> SIZES = List.of(1, 1, 2, 4, 8, 8, 16, 32);
  private static final List<ShapeSpec> SHAPES =
      List.of(
          Gang.shape(1, 2, 0),
          Gang.shape(4, 16, 0),
          Gang.shape(4, 32, 1),
          Gang.shape(8, 64, 1),
          Gang.shape(8, 128, 1),
          Gang.shape(16, 128, 2),
          Gang.shape(32, 256, 4),
          Gang.shape(64, 512, 8));
  private static final double PODS_FOR_EACH_NODE = 2.6;

  @Param({"5000", "50000"})
  public int nodes;

  @Param({"false", "true"})
  public boolean hyperNodes;

  @Param("true")
  public boolean stranding;

  @Param("false")
  public boolean usage;

  private final Random random = new Random(1);
  private final Queue<List<Gang>> living = new ArrayDeque<>();
  private Rig rig;
  private List<Gang> next;

  @Setup(Level.Trial)
  public void fill() {
    rig = hyperNodes ? new Rig(nodes).withHyperNodes() : new Rig(nodes);
    if (!stranding) {
      rig.disregardStranding();
    }
    if (usage) {
      rig.measureLoads();
    }
    while (living.size() * BATCH < nodes * PODS_FOR_EACH_NODE) {
      draft();
      place();
    }
  }

  @Setup(Level.Invocation)
  public void draft() {
    next = new ArrayList<>();
    for (int left = BATCH; left > 0; left -= next.getLast().pods().size()) {
      next.add(rig.draft(any(Rig.QUEUES), Math.min(left, any(SIZES)), any(SHAPES), null));
    }
    living.add(next);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void place() {
    next.forEach(rig::submit);
    rig.decideAfter(10);
    rig.requireUnbound(0);
  }

  @TearDown(Level.Invocation)
  public void endTheOldest() {
    living.remove().forEach(rig::delete);
    rig.decideAfter(10);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
