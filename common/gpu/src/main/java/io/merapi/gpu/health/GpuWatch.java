package io.merapi.gpu.health;

import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.mig.MigException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link Examiner} on a thread of its own, so that a hung driver holds up no other. */
public final class GpuWatch implements Gpus {
  private static final Logger LOG = LoggerFactory.getLogger(GpuWatch.class);
  private static final Duration LONGEST_TICK = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final Duration patience;
  private final Runnable onChange;
  private final Examiner examiner;

  // A platform thread, because a native call would pin a virtual thread's carrier. NVML is
  // written for larger stacks than the daemons give their threads.
  private final ScheduledThreadPoolExecutor driverThread =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("nvml").daemon().stackSize(1 << 20).factory());
  private final ScheduledThreadPoolExecutor alarms =
      new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().name("nvml-alarm").factory());

  private GpuState examined;
  private Optional<String> releasedFor = Optional.empty();
  private boolean hung;
  private long tasksDone;
  private volatile GpuState state;

  private GpuWatch(
      HealthSettings settings, Set<String> cards, Map<String, String> faults, Runnable onChange) {
    this.patience = settings.patience();
    this.onChange = onChange;
    this.examiner = new Examiner(settings, cards, faults);
    this.examined = examiner.state();
    this.state = examined;
    driverThread.setRemoveOnCancelPolicy(true);
    alarms.setRemoveOnCancelPolicy(true);
  }

  /**
   * Returns after the first look at the driver, or when patience with it runs out.
   *
   * @param cards the UUIDs of those that were published before a restart
   * @param faults those of the last {@link GpuState} before a restart
   * @param onChange runs on a new thread whenever the state has changed
   */
  public static Gpus start(
      HealthSettings settings, Set<String> cards, Map<String, String> faults, Runnable onChange) {
    var watch = new GpuWatch(settings, cards, faults, onChange);
    watch.ask(watch::tick, settings.patience());
    long tick = shorter(settings.period(), LONGEST_TICK).toNanos();
    var _ =
        watch.driverThread.scheduleWithFixedDelay(
            watch::tickAndSurvive, tick, tick, TimeUnit.NANOSECONDS);
    return watch;
  }

  @Override
  public GpuState state() {
    return state;
  }

  @Override
  public List<CardUse> use() {
    if (state.problem().isPresent()) {
      return List.of();
    }
    return ask(() -> timed(examiner::use), shorter(patience, LONGEST_WAIT)).orElse(List.of());
  }

  @Override
  public <T> T borrow(String card, Work<T> work) throws MigException {
    return lend(card, () -> timed(() -> Loan.of(card, () -> examiner.lend(card, work))));
  }

  @Override
  public <T> T borrowAlone(String card, Work<T> work) throws MigException {
    return lend(
        card,
        () -> {
          Loan<T> loan =
              timed(() -> {
                examiner.pause();
                return Loan.of(card, () -> examiner.lend(card, work));
              });
          tickAndSurvive();
          return loan;
        });
  }

  private <T> T lend(String card, Supplier<Loan<T>> task) throws MigException {
    // Asked again on the driver's thread, because a release may come in between.
    Optional<Loan<T>> loan =
        state.problem().isPresent()
            ? Optional.empty()
            : ask(
                    () ->
                        releasedFor().isPresent()
                            ? Optional.<Loan<T>>empty()
                            : Optional.of(task.get()),
                    patience)
                .flatMap(Function.identity());
    if (loan.isEmpty()) {
      String cause = state.problem().orElse("the NVIDIA driver has not answered in time");
      throw new MigException("card " + card + " is out of reach: " + cause, true);
    }
    return loan.get().result();
  }

  @Override
  public boolean release(String reason) {
    update(() -> releasedFor = Optional.of(reason));
    return ask(this::tick, shorter(patience, LONGEST_WAIT)).isPresent();
  }

  @Override
  public void resume() {
    update(() -> releasedFor = Optional.empty());
  }

  @Override
  public void close() {
    if (!driverThread.isShutdown()) {
      release("the daemon is stopping");
      // If a call hangs, this lets go of the driver when it returns.
      driverThread.execute(() -> {
        examiner.stop("the daemon has stopped");
        alarms.shutdownNow();
      });
      driverThread.shutdown();
    }
  }

  /** An executor silently ends a repeated task that throws, which would freeze the state. */
  private void tickAndSurvive() {
    try {
      tick();
    } catch (RuntimeException | Error e) {
      LOG.error("The watch over the cards failed, and starts again", e);
      examiner.stop("the watch over the cards failed: " + e);
      publish();
    }
  }

  private GpuState tick() {
    return timed(() -> {
      examiner.listen();
      // A fault is published at once, because the card that has it may hang the next call.
      publish();
      releasedFor().ifPresentOrElse(examiner::stop, examiner::lookIfDue);
      return publish();
    });
  }

  private synchronized Optional<String> releasedFor() {
    return releasedFor;
  }

  private GpuState publish() {
    GpuState latest = examiner.state();
    update(() -> examined = latest);
    return latest;
  }

  private <T> T timed(Supplier<T> task) {
    long number = tasksDone;
    Future<?> alarm =
        alarms.schedule(
            () -> update(() -> hung |= tasksDone == number),
            patience.toNanos(),
            TimeUnit.NANOSECONDS);
    try {
      return task.get();
    } finally {
      alarm.cancel(false);
      update(() -> {
        tasksDone++;
        hung = false;
      });
    }
  }

  /** Empty if the driver's thread did not finish the task in time. */
  private <T> Optional<T> ask(Callable<T> task, Duration wait) {
    Future<T> answer;
    try {
      answer = driverThread.submit(task);
    } catch (RejectedExecutionException _) {
      return Optional.empty(); // The watch is closed.
    }
    try {
      return Optional.of(answer.get(wait.toNanos(), TimeUnit.NANOSECONDS));
    } catch (ExecutionException e) {
      LOG.warn("A call to NVML failed", e.getCause());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException _) {
      answer.cancel(false); // Or tasks would pile up behind a hung call.
    }
    return Optional.empty();
  }

  private synchronized void update(Runnable change) {
    change.run();
    Optional<String> silence =
        hung
            ? Optional.of("the NVIDIA driver hangs: a call to NVML has not returned")
            : Optional.empty();
    GpuState next =
        new GpuState(
            releasedFor.or(() -> silence).or(examined::problem),
            examined.inventory(),
            examined.faults());
    if (!next.equals(state)) {
      state = next;
      Thread.ofVirtual().name("gpus-changed").start(onChange);
    }
  }

  private static Duration shorter(Duration first, Duration second) {
    return first.compareTo(second) < 0 ? first : second;
  }
}
