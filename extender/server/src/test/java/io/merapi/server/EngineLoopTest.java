package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.time.Timing;
import io.merapi.translate.Translator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class EngineLoopTest {
  private final Engine engine = new Engine(new Timing(30_000, 4_000, 1, 5_000));
  private final EngineLoop loop = new EngineLoop(engine);
  private Thread thread;

  @AfterEach
  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  @Test
  void workThatPiledUpIsDoneInOrderBeforeOneDecision() throws InterruptedException {
    BlockingQueue<String> steps = new LinkedBlockingQueue<>();
    loop.submit(_ -> steps.add("first"));
    loop.submit(_ -> steps.add("second"));
    thread = loop.start(_ -> steps.add("flush"), (_, _) -> steps.add("decided"));
    assertThat(List.of(steps.take(), steps.take(), steps.take(), steps.take()))
        .containsExactly("first", "second", "flush", "decided");
  }

  @Test
  void aQuestionIsAnsweredOnTheEnginesThreadAfterEarlierEvents() {
    thread = loop.start(_ -> {}, (_, _) -> {});
    loop.submit(_ -> translator().put(read(Queue.class, "metadata: {name: speech, uid: a}")));
    assertThat(loop.ask(Engine::queueUsage)).extracting(QueueUsage::name).containsExactly("speech");
    assertThat(loop.<Thread>ask(_ -> Thread.currentThread())).isSameAs(thread);
  }

  @Test
  void aDeadlineWakesTheEngineWithoutAnEvent() throws InterruptedException {
    BlockingQueue<Decision> decisions = new LinkedBlockingQueue<>();
    // A pod is told why it waits only after a pause.
    translator()
        .put(
            read(
                Pod.class,
                """
                metadata: {namespace: team, name: a, uid: a, annotations: {scheduling.k8s.io/group-name: absent}},
                spec: {schedulerName: volcano}\
                """));
    thread = loop.start(_ -> {}, (made, _) -> decisions.addAll(made));
    assertThat(decisions.take()).isInstanceOf(Decision.PodWaits.class);
  }

  @Test
  void aFailureEndsTheThreadBeforeAnythingIsDecided() throws InterruptedException {
    List<List<Decision>> rounds = new ArrayList<>();
    loop.submit(_ -> {
      throw new IllegalStateException("a failure that the test asks for");
    });
    thread = loop.start(_ -> {}, (made, _) -> rounds.add(made));
    thread.join();
    assertThat(rounds).isEmpty();
  }

  private Translator translator() {
    return new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, engine::apply, _ -> {});
  }

  private static <T> T read(Class<T> kind, String fields) {
    return new KubernetesSerialization().unmarshal("---\n{%s}".formatted(fields), kind);
  }
}
