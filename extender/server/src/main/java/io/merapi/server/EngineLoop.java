package io.merapi.server;

import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The engine's one thread. It takes all the work that has piled up, and then decides once, so the
 * busier the cluster the larger the batches.
 */
final class EngineLoop {
  /** Takes the decisions of one round. It runs on the engine's thread, and must not block. */
  interface Outlet {
    void accept(List<Decision> decisions, Duration timeTaken);
  }

  private static final Logger LOG = LoggerFactory.getLogger(EngineLoop.class);

  /** Far longer than the first round on the largest cluster. */
  private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final Engine engine;
  private final BlockingQueue<Consumer<Engine>> inbox = new LinkedBlockingQueue<>();
  private final Questions<Engine> questions = new Questions<>(System::nanoTime);
  private final EngineClock clock = new EngineClock(InstantSource.system(), System::nanoTime);
  private volatile @Nullable Long roundStart;

  EngineLoop(Engine engine) {
    this.engine = engine;
  }

  /**
   * Work submitted before this is all done before the first decision. The thread ends only on a
   * failure.
   */
  Thread start(Consumer<Engine> beforeDeciding, Outlet outlet) {
    return Thread.ofPlatform()
        .name("engine")
        // Its books can no longer be trusted. A restart rebuilds them from the API server.
        .uncaughtExceptionHandler(
            (_, failure) -> LOG.error("The engine has failed, so the extender stops", failure))
        .start(() -> run(beforeDeciding, outlet));
  }

  boolean isStuck() {
    Long start = roundStart;
    return start != null && System.nanoTime() - start > LONGEST_ROUND.toNanos();
  }

  void submit(Consumer<Engine> work) {
    inbox.add(work);
  }

  void apply(Event event) {
    submit(it -> it.apply(event));
  }

  /**
   * Waits for the answer to a question, but not for ever: kube-scheduler places no other pod while
   * it waits for one.
   */
  <T> T ask(Function<Engine, T> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    submit(it -> answer.complete(question.apply(it)));
    return answer.orTimeout(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /**
   * The same for a question that can wait. It is put between two rounds, when there is no other
   * work or it has waited long, and only after a rest, so that all such take a fifth of the time at
   * most.
   */
  <T> T askWhenIdle(Function<Engine, T> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    questions.add(it -> {
      if (!answer.isDone()) {
        try {
          answer.complete(question.apply(it));
        } catch (RuntimeException failure) {
          // A question undoes all that it tries, and whoever may ask one must not stop the cluster.
          answer.completeExceptionally(failure);
        }
      }
    });
    submit(_ -> {});
    return answer.orTimeout(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  private void run(Consumer<Engine> beforeDeciding, Outlet outlet) {
    List<Consumer<Engine>> batch = new ArrayList<>();
    try {
      while (true) {
        inbox.drainTo(batch);
        long start = System.nanoTime();
        roundStart = start;
        engine.setTime(clock.now());
        batch.forEach(work -> work.accept(engine));
        batch.clear();
        beforeDeciding.accept(engine);
        outlet.accept(engine.decide(), Duration.ofNanos(System.nanoTime() - start));
        questions.putOne(engine, inbox.isEmpty());
        roundStart = null;
        OptionalLong deadline = engine.nextDeadline();
        long pause =
            Math.min(
                questions.millisUntilNext(),
                deadline.isPresent() ? deadline.getAsLong() - clock.now() : Long.MAX_VALUE);
        Consumer<Engine> next =
            pause < Long.MAX_VALUE ? inbox.poll(pause, TimeUnit.MILLISECONDS) : inbox.take();
        if (next != null) {
          batch.add(next);
        }
      }
    } catch (InterruptedException _) {
      // Told to stop.
    }
  }
}
