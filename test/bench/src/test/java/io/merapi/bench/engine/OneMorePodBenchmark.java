package io.merapi.bench.engine;

import io.merapi.engine.spec.ShapeSpec;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of one pod's whole life, on 5,000 nodes that are empty or have no GPU left. */
@State(Scope.Thread)
@Fork(1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 3)
@Measurement(iterations = 5, time = 2)
public class OneMorePodBenchmark {
  private static final int NODES = 5_000;
  private static final int SIZE = 8;
  private static final ShapeSpec WITH_GPU = Gang.shape(8, 64, 1);
  private static final ShapeSpec WITHOUT = Gang.shape(1, 2, 0);

  /** The pods that are there already, and how many of those wait. */
  public enum Crowd {
    NONE(0, 0),
    RUNNING(100_000, 0),
    MORE_RUNNING(140_000, 0),
    FEW_WAITING(100_080, 80),
    WAITING_TOO(110_000, 10_000);

    private final int pods;
    private final int waiting;

    Crowd(int pods, int waiting) {
      this.pods = pods;
      this.waiting = waiting;
    }

    Rig gather() {
      Rig rig = new Rig(NODES);
      for (int made = 0; made < pods; made += SIZE) {
        String queue = Rig.QUEUES.get(made / SIZE % Rig.QUEUES.size());
        if (made < pods - waiting) {
          rig.settle(rig.draft(queue, SIZE, made < NODES * 8 ? WITH_GPU : WITHOUT, null), made);
        } else {
          rig.submit(rig.draft(queue, SIZE, WITH_GPU, null));
        }
      }
      // Every gang that waits is given its reason.
      for (int second = 0; second < 120; second++) {
        rig.decideAfter(1_000);
      }
      return rig;
    }
  }

  @Param public Crowd crowd;

  private Rig rig;

  @Setup
  public void fill() {
    rig = crowd.gather();
  }

  @Benchmark
  public void comeAndGo() {
    Gang lone = rig.draft(Rig.QUEUES.getFirst(), 1, WITHOUT, null);
    rig.submit(lone);
    rig.decideAfter(0);
    rig.requireUnbound(crowd.waiting);
    rig.delete(lone);
    rig.decideAfter(1);
  }
}
