package io.merapi.bench.engine;

import io.merapi.engine.spec.ShapeSpec;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One gang ends on 1,000 full nodes, one of those that wait starts, and another joins them. */
@State(Scope.Thread)
@Fork(1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 3)
@Measurement(iterations = 5, time = 2)
public class TurnoverBenchmark {
  private static final int NODES = 1_000;
  private static final int WAITING_PODS = 10_000;
  private static final int SIZE = 8;
  private static final ShapeSpec SHAPE = Gang.shape(8, 64, 1);

  private final Queue<Gang> oldestFirst = new ArrayDeque<>();
  private Rig rig;

  @Setup
  public void fill() {
    rig = new Rig(NODES);
    while (oldestFirst.size() < NODES + WAITING_PODS / SIZE) {
      submit();
    }
    rig.decideAfter(0);
  }

  @Benchmark
  public void turnOver() {
    rig.delete(oldestFirst.remove());
    submit();
    rig.decideAfter(300);
    rig.requireUnbound(WAITING_PODS);
  }

  private void submit() {
    Gang gang = rig.draft(Rig.QUEUES.getFirst(), SIZE, SHAPE, null);
    oldestFirst.add(gang);
    rig.submit(gang);
  }
}
