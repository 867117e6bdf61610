package io.merapi.bench.engine;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Overview;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.spec.GroupRef;
import java.util.List;
import java.util.Objects;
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

/**
 * For how long one question keeps the engine, on 5,000 full nodes with 100,000 pods and 10,000
 * waiting.
 */
@State(Scope.Thread)
@Fork(1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 2)
public class AskingBenchmark {
  private Engine engine;
  private GroupRef holder;
  private Candidate last;

  @Setup
  public void fill() {
    engine = OneMorePodBenchmark.Crowd.WAITING_TOO.gather().engine();
    List<Overview.Waiter> line = engine.overview().waiters();
    holder = line.getFirst().group().ref();
    last = explain(line.getLast().group().ref()).waiting();
  }

  @Benchmark
  public Overview overview() {
    return engine.overview();
  }

  @Benchmark
  public Explanation explainTheFirst() {
    return explain(holder);
  }

  @Benchmark
  public Explanation explainTheLast() {
    return explain(last.group().ref());
  }

  @Benchmark
  public Prospect tryAChange() {
    return engine.inquiries().tryOut(last, last.group().ref(), false);
  }

  private Explanation explain(GroupRef gang) {
    return Objects.requireNonNull(engine.inquiries().explain(gang, null));
  }
}
