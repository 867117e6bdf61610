package io.merapi.hub.member;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.hub.Trial;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Asks one member whether it could start a Job. Like Jobs share an answer until the member changes,
 * and nobody waits for a member that is slow: its answer is kept for the next try.
 */
public final class Inquirer {
  static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final Duration LIFE_OF_A_YES = Duration.ofSeconds(2);
  private static final Duration LIFE_OF_A_NO = Duration.ofSeconds(8);
  private static final Duration LIFE_IF_SLOW = Duration.ofSeconds(30);
  private static final int MOST_AT_ONCE = 4;
  private static final int MOST_KEPT = 4_096;
  private static final Trial.Answer PENDING = Trial.Answer.never("it has not answered yet");
  private static final Trial.Answer BUSY =
      new Trial.Answer(
          Trial.Start.LATER,
          "it has yet to start this namespace's jobs that were sent to it",
          Map.of());

  /** All of a Job but its name. */
  private record Likeness(
      String namespace, Map<String, String> labels, Map<String, String> annotations, JobSpec spec) {
    static Likeness of(Job job) {
      return new Likeness(
          job.getMetadata().getNamespace(),
          Metadata.labels(job),
          Metadata.annotations(job),
          job.getSpec());
    }
  }

  private record Question(
      CompletableFuture<Trial.Answer> answer, Instant askedAt, long sendings, long changes) {}

  private final Function<Trial, Trial.Answer> member;
  private final Runnable onNews;
  private final InstantSource clock;
  private final Cache<List<Likeness>, Question> questions =
      CacheBuilder.newBuilder().maximumSize(MOST_KEPT).expireAfterWrite(LIFE_IF_SLOW).build();
  private final Promises onTheirWay = new Promises();
  private final Set<String> queued = new HashSet<>();
  private final List<Instant> open = new ArrayList<>();
  private boolean wasSlow;
  private long sendings;
  private long changes;
  private long growths;
  private Resources free = Resources.NONE;

  /** It tells of news that could turn a refusal. */
  public Inquirer(Function<Trial, Trial.Answer> member, Runnable onNews, InstantSource clock) {
    this.member = member;
    this.onNews = onNews;
    this.clock = clock;
  }

  /** Of the last of these Jobs, behind the others and those that are on their way. */
  public Trial.Answer ask(List<Job> jobs) {
    CompletableFuture<Trial.Answer> answer = put(jobs);
    return isSlow()
        ? answer.getNow(PENDING)
        : answer
            .copy()
            .completeOnTimeout(PENDING, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
            .join();
  }

  /** The same, with no wait. */
  public synchronized CompletableFuture<Trial.Answer> put(List<Job> jobs) {
    List<Likeness> subject = jobs.stream().map(Likeness::of).toList();
    Question known = questions.getIfPresent(subject);
    if (known != null && stands(known)) {
      return known.answer();
    }
    if (open.size() >= MOST_AT_ONCE || onTheirWay.areTooManyOf(subject.getLast().namespace())) {
      return CompletableFuture.completedFuture(open.size() >= MOST_AT_ONCE ? PENDING : BUSY);
    }
    List<Job> ahead = new ArrayList<>(onTheirWay.outlines());
    ahead.addAll(jobs.subList(0, jobs.size() - 1));
    Question question = new Question(new CompletableFuture<>(), clock.instant(), sendings, changes);
    questions.put(subject, question);
    open.add(question.askedAt());
    Thread.startVirtualThread(() -> send(new Trial(ahead, jobs.getLast()), question));
    return question.answer();
  }

  /** Notes a copy that has been promised room, and may not have taken it yet. */
  public synchronized void expect(String part, Job outline) {
    sendings += onTheirWay.add(part, outline) ? 1 : 0;
  }

  /** Notes one that waits in the member for its room. */
  public synchronized void noteQueued(String part) {
    queued.add(part);
  }

  public synchronized void forget(String part) {
    if (onTheirWay.remove(part) || queued.remove(part)) {
      noteChange();
    }
  }

  public synchronized boolean hasOneQueued() {
    return !queued.isEmpty();
  }

  /** How often it has been seen to have more free room than before. */
  public synchronized long growths() {
    return growths;
  }

  synchronized void noteFree(Resources latest) {
    if (!Charges.covers(free, latest)) {
      growths++;
      noteChange();
    }
    free = latest;
  }

  /** The member may now start what it could not. */
  synchronized void noteChange() {
    changes++;
    onNews.run();
  }

  /** Notes how long a call took. */
  synchronized void notePace(Duration taken) {
    wasSlow = taken.compareTo(PATIENCE) > 0;
  }

  private synchronized boolean isSlow() {
    return wasSlow || (!open.isEmpty() && open.getFirst().plus(PATIENCE).isBefore(clock.instant()));
  }

  private boolean stands(Question question) {
    Trial.Answer answer = question.answer().getNow(null);
    boolean isYes = answer == null || answer.start() == Trial.Start.NOW;
    if (isYes && question.sendings() != sendings) {
      return false;
    }
    Duration age = Duration.between(question.askedAt(), clock.instant());
    return answer == null
        || wasSlow
        || (isYes
            ? age.compareTo(LIFE_OF_A_YES) < 0
            : age.compareTo(LIFE_OF_A_NO) < 0 && question.changes() == changes);
  }

  private void send(Trial trial, Question question) {
    Trial.Answer answer;
    try {
      answer = member.apply(trial);
    } catch (RuntimeException failure) {
      answer = Trial.Answer.never("it cannot be asked: " + Failures.describe(failure));
    }
    boolean wasAwaited;
    synchronized (this) {
      wasAwaited = !isSlow();
      open.remove(question.askedAt());
      notePace(Duration.between(question.askedAt(), clock.instant()));
    }
    question.answer().complete(answer);
    if (!wasAwaited) {
      onNews.run();
    }
  }
}
