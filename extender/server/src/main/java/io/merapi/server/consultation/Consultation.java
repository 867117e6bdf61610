package io.merapi.server.consultation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.schema.Absent;
import io.merapi.translate.configuration.ExtenderSettings;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds one session after another with one service, on a thread of its own, until closed. */
final class Consultation implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Consultation.class);
  private static final int NOTIFICATIONS_KEPT = 10_000;
  private static final int NOTIFICATIONS_IN_A_SESSION = 2000;

  private final ExtenderSettings settings;
  private final Surroundings surroundings;
  private final Consumer<List<Inquiry>> onNews;
  private final Service service;
  private final Inquiries inquiries;
  private final Counter lostNotifications;
  private final BlockingQueue<Notification> notifications =
      new LinkedBlockingQueue<>(NOTIFICATIONS_KEPT);
  private final BlockingQueue<EvictionReview> reviews = new LinkedBlockingQueue<>();
  private final Semaphore wakeUp = new Semaphore(0);
  private final Thread thread = Thread.ofVirtual().name("extender-plugin").unstarted(this::run);
  private volatile @Nullable CallFailure outage;

  /** What outlasts a change of settings. */
  record Surroundings(
      Inventory inventory,
      Predicate<Pod> isOurs,
      Executor engineThread,
      MeterRegistry metrics,
      Pace pace) {}

  /** {@code onNews} hears, on the engine's thread, of the inquiries whose answers have changed. */
  Consultation(
      ExtenderSettings settings, Surroundings surroundings, Consumer<List<Inquiry>> onNews) {
    this.settings = settings;
    this.surroundings = surroundings;
    this.onNews = onNews;
    service = new Service(settings, surroundings.metrics());
    inquiries = new Inquiries(surroundings.pace(), this::answerDuringOutage, wakeUp::release);
    lostNotifications = surroundings.metrics().counter("merapi_extender_plugin_notifications_lost");
  }

  void start() {
    thread.start();
  }

  ExtenderSettings settings() {
    return settings;
  }

  Inquiries inquiries() {
    return inquiries;
  }

  /** Whether the verbs that take a task apply to this pod. */
  boolean manages(Pod pod) {
    Set<String> managed = settings.managedResources();
    return surroundings.isOurs().test(pod)
        && (managed.isEmpty() || resourcesNamedBy(pod).anyMatch(managed::contains));
  }

  /** It goes with the next session, so that a stream of bindings does not open one for each. */
  void tell(Notification notification) {
    if (settings.uses(notification.verb()) && !notifications.offer(notification)) {
      lostNotifications.increment();
    }
  }

  void submit(EvictionReview review) {
    reviews.add(review);
    wakeUp.release();
    failReviewsDuringOutage();
  }

  @Override
  public void close() {
    thread.interrupt();
    service.close();
    drain(reviews, Integer.MAX_VALUE).forEach(review -> review.fail(CallFailure.ofReload()));
    lostNotifications.increment(notifications.size());
  }

  private static Stream<String> resourcesNamedBy(Pod pod) {
    return Stream.of(pod.getSpec().getContainers(), pod.getSpec().getInitContainers())
        .flatMap(containers -> Absent.asEmpty(containers).stream())
        .map(Container::getResources)
        .filter(Objects::nonNull)
        .flatMap(resources -> Stream.of(resources.getRequests(), resources.getLimits()))
        .flatMap(amounts -> Absent.asEmpty(amounts).keySet().stream());
  }

  private @Nullable Answer answerDuringOutage() {
    CallFailure failure = outage;
    return failure == null ? null : Answer.after(failure, settings);
  }

  private void run() {
    Pace pace = surroundings.pace();
    Duration pause = Duration.ZERO;
    try {
      while (true) {
        wakeUp.drainPermits();
        List<Inquiries.Turn> turns = onEngineThread(this::takeAgenda);
        if (turns.isEmpty() && reviews.isEmpty() && notifications.isEmpty()) {
          var _ = wakeUp.tryAcquire(pace.shortest().toNanos(), NANOSECONDS);
        } else if (holdSession(turns)) {
          pause = Duration.ZERO;
          if (turns.isEmpty() && notifications.size() < NOTIFICATIONS_IN_A_SESSION) {
            var _ = wakeUp.tryAcquire(pace.shortest().toNanos(), NANOSECONDS);
          }
        } else {
          pause = pace.after(pause);
          Thread.sleep(pause);
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private List<Inquiries.Turn> takeAgenda() {
    // With nothing to ask, we would never learn that the service is back.
    if (inquiries.isEmpty()) {
      outage = null;
    }
    return inquiries.due(surroundings.inventory().now());
  }

  /** Returns whether the service is up. */
  private boolean holdSession(List<Inquiries.Turn> turns) {
    CallFailure failure;
    try {
      Session session =
          new Session(settings, service, surroundings.inventory().snapshot(surroundings.isOurs()));
      try (session) {
        session.open();
        drain(reviews, Integer.MAX_VALUE).forEach(review -> review.conduct(session));
        ask(turns, session);
        // Last, as the session's picture already shows what they tell of.
        sendNotifications(session);
      }
      failure = session.outage();
    } catch (RuntimeException unforeseen) {
      failure = new CallFailure(CallFailure.Kind.UNSENT, "the session has failed");
      if (!Thread.currentThread().isInterrupted()) {
        LOG.error("A session with {} has failed", settings.title(), unforeseen);
      }
    }
    outage = failure;
    Answer standIn = answerDuringOutage();
    if (standIn != null) {
      failReviewsDuringOutage();
      announce(() -> inquiries.standInForMissing(standIn));
    }
    return failure == null;
  }

  /** The answers arrive together, so that the engine's order decides who starts, and not ours. */
  private void ask(List<Inquiries.Turn> turns, Session session) {
    List<Optional<Answer>> answers =
        Session.inParallel(turns, turn -> turn.interview().conduct(session));
    announce(() -> inquiries.take(turns, answers));
  }

  private void sendNotifications(Session session) {
    Map<String, List<Notification>> bySubject =
        drain(notifications, NOTIFICATIONS_IN_A_SESSION).stream()
            .collect(groupingBy(Notification::subject, LinkedHashMap::new, toList()));
    Session.inParallel(
            bySubject.values(), news -> news.stream().filter(each -> !each.send(session)).count())
        .forEach(lost -> lostNotifications.increment((double) lost));
  }

  private void failReviewsDuringOutage() {
    CallFailure failure = outage;
    if (failure != null) {
      drain(reviews, Integer.MAX_VALUE).forEach(review -> review.fail(failure));
    }
  }

  private void announce(Supplier<List<Inquiry>> change) {
    surroundings.engineThread().execute(() -> onNews.accept(change.get()));
  }

  private <T> T onEngineThread(Supplier<T> work) throws InterruptedException {
    BlockingQueue<T> result = new ArrayBlockingQueue<>(1);
    surroundings.engineThread().execute(() -> result.add(work.get()));
    return result.take();
  }

  private static <T> List<T> drain(BlockingQueue<T> queue, int most) {
    List<T> items = new ArrayList<>();
    queue.drainTo(items, most);
    return items;
  }
}
