package io.merapi.engine.benchmark;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.time.Timing;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.QueueDraft;
import io.merapi.engine.world.Shorthand;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** How long a scrape of the metrics holds the engine's thread, on a large cluster. */
class UsageBenchmark {
  private static final int NODES = 5_000;
  private static final int QUEUES = 200;
  private static final int GANGS_ON_A_NODE = 4;
  private static final int SCRAPES = 101;

  private final Engine engine = new Engine(Timing.DEFAULT);

  @Test
  void measure() {
    for (int queue = 0; queue < QUEUES; queue++) {
      engine.apply(new Event.PutQueue(QueueDraft.queue("queue-" + queue).build(0)));
    }
    for (int node = 0; node < NODES; node++) {
      fill("node-" + node, node % 5 == 0, "queue-" + node % QUEUES);
    }
    assertThat(engine.decide()).isNotEmpty();

    long[] nanos = LongStream.range(0, SCRAPES).map(_ -> timeOfAScrape()).sorted().toArray();

    IO.println(
        "median %.1f ms, longest %.1f ms"
            .formatted(nanos[SCRAPES / 2] / 1e6, nanos[SCRAPES - 1] / 1e6));
  }

  private void fill(String node, boolean shared, String queue) {
    engine.apply(
        new Event.PutNode(
            shared
                ? CardDraft.node(node, 80, 80, 80, 80, 80, 80, 80, 80).build()
                : Shorthand.node(node, "cpu=96,gpu=8", "")));
    for (int number = 0; number < GANGS_ON_A_NODE; number++) {
      GangDraft gang =
          gang(node + "-" + number)
              .queue(queue)
              .pods(2, (shared ? pod("").sharing(20) : pod("cpu=1,gpu=1")).runningOn(node));
      engine.apply(new Event.PutGroup(gang.group(0), GroupPhase.RUNNING, false));
      gang.members().forEach(member -> engine.apply(new Event.PutPod(member)));
    }
  }

  private long timeOfAScrape() {
    long start = System.nanoTime();
    Usage usage = engine.usage();
    long taken = System.nanoTime() - start;
    assertThat(usage.gangs()).hasSize(NODES * GANGS_ON_A_NODE);
    return taken;
  }
}
