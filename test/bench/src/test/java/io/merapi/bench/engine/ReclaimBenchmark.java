package io.merapi.bench.engine;

import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.TopologyWish;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time to choose victims for 1,024 pods of a node each, which must all be in one spine. */
@State(Scope.Thread)
@Fork(1)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 15)
@Measurement(iterations = 10)
public class ReclaimBenchmark {
  private static final int NODES = 5_000;
  private static final int SIZE = 1_024;
  private static final int SIZE_OF_OTHERS = 8;
  private static final ShapeSpec WHOLE_NODE = Gang.shape(64, 512, 8);

  private Rig rig;
  private Gang claimant;

  @Setup(Level.Iteration)
  public void fill() {
    rig = new Rig(NODES).withHyperNodes();
    for (int node = 0; node < NODES; node += SIZE_OF_OTHERS) {
      rig.settle(rig.draft(Rig.QUEUES.getFirst(), SIZE_OF_OTHERS, WHOLE_NODE, null), node);
    }
    rig.decideAfter(0);
    claimant = rig.draft(Rig.QUEUES.getLast(), SIZE, WHOLE_NODE, new TopologyWish(true, 2, null));
  }

  @Benchmark
  public void reclaim() {
    rig.submit(claimant);
    for (int second = 0; second < 10 && rig.victims() == 0; second++) {
      rig.decideAfter(1_000);
    }
    if (rig.victims() != SIZE) {
      throw new IllegalStateException("it chose " + rig.victims() + " victims");
    }
  }
}
