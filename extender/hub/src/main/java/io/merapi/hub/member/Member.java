package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.hub.Room;
import io.merapi.api.hub.Trial;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One registered cluster. It has a thread of its own, so that none can hold up another. */
public final class Member {
  private static final Logger LOG = LoggerFactory.getLogger(Member.class);
  private static final Duration BETWEEN_CALLS = Duration.ofSeconds(1);

  /** Hears from the threads of members and their watches. */
  interface Observer {
    List<Member> all();

    /** One answers again. It still counts as away, and has been given no job. */
    void hasReturned();

    void healthHasChanged(Member member);

    void roomHasChanged(Member member, boolean inSize);

    void copyHasChanged(Member member, HasMetadata copyOrGroup);

    void queuesHaveChanged(Member member);
  }

  private final String name;
  private final Members.Settings settings;
  private final Observer observer;
  private final Inquirer inquirer;
  private final CountDownLatch firstCall = new CountDownLatch(1);
  private volatile Registration registration;
  private volatile @Nullable Registration called;
  private volatile boolean isRemoved;
  private volatile Health health = Health.CONNECTING;
  private volatile Room room = Room.NONE;
  private volatile @Nullable Link link;
  private volatile @Nullable Copies copies;
  private volatile @Nullable Instant awaySince;
  private @Nullable Access linked;

  Member(Registration registration, Members.Settings settings, Observer observer, Runnable onNews) {
    this.registration = registration;
    this.settings = settings;
    this.observer = observer;
    name = registration.source().getMetadata().getName();
    inquirer = new Inquirer(this::ask, onNews, settings.clock());
  }

  public String name() {
    return name;
  }

  public Health health() {
    return health;
  }

  public boolean isReady() {
    return health.state() == Health.State.READY;
  }

  /** As of its last answer. */
  public Room room() {
    return room;
  }

  public Inquirer inquirer() {
    return inquirer;
  }

  /** Empty while it is not known what it runs. */
  public Optional<Copies> copies() {
    return Optional.ofNullable(copies);
  }

  Optional<Instant> awaySince() {
    return Optional.ofNullable(awaySince);
  }

  /** Takes a time off its absence. */
  synchronized void excuse(Duration time) {
    awaySince = awaySince().map(since -> since.plus(time)).orElse(null);
  }

  Registration registration() {
    return registration;
  }

  /** Whether its health is that under its present registration. */
  boolean isCurrent() {
    return registration.isLike(called);
  }

  void describe(Registration next) {
    registration = next;
  }

  void start() {
    Thread.ofVirtual().name("member-" + name).start(this::run);
  }

  void awaitFirstCall(Duration patience) throws InterruptedException {
    var _ = firstCall.await(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  void remove() {
    isRemoved = true;
  }

  private Trial.Answer ask(Trial trial) {
    Trial.Reply reply = Objects.requireNonNull(link, "it is not connected").ask(trial);
    inquirer.noteFree(new Resources(reply.free()));
    return Objects.requireNonNull(reply.answer(), "its reply has no answer");
  }

  private void run() {
    try {
      while (!isRemoved) {
        try {
          review();
        } catch (RuntimeException failure) {
          LOG.error("Cannot follow member {}", name, failure);
        }
        firstCall.countDown();
        Thread.sleep(BETWEEN_CALLS);
      }
    } catch (InterruptedException _) {
      // Told to stop.
    } finally {
      unlink();
    }
  }

  private void review() {
    boolean wasConnected = copies != null;
    Registration current = registration;
    Health next = call(current);
    boolean isNews = next.state() != health.state() || wasConnected != (copies != null);
    isNews |= !current.isLike(called);
    health = next;
    called = current;
    if (isNews && !isRemoved) {
      inquirer.noteChange();
      observer.healthHasChanged(this);
    }
    observer.roomHasChanged(this, false);
  }

  private Health call(Registration current) {
    Link own;
    try {
      own = linkFor(current);
    } catch (RuntimeException unusable) {
      awaySince = null;
      return new Health(
          Health.State.INVALID,
          current.access() == null
              ? current.fault()
              : "its certificates or its key cannot be read");
    }
    try {
      own.probe();
    } catch (RuntimeException failure) {
      disconnect();
      return timed(Health.after(failure));
    }
    if (awaySince != null) {
      observer.hasReturned();
    }
    awaySince = null;
    Member twin =
        observer.all().stream().filter(other -> yieldsTo(other, own)).findFirst().orElse(null);
    if (twin != null) {
      disconnect();
      return new Health(Health.State.INVALID, "it is the same cluster as member " + twin.name);
    }
    try {
      connect(own);
    } catch (RuntimeException failure) {
      Health trouble = Health.after(failure);
      return trouble.state() == Health.State.UNAUTHORIZED
          ? trouble
          : new Health(Health.State.NOT_SCHEDULING, trouble.message());
    }
    return measure(own);
  }

  /** A cluster that is registered twice must count once. It stays under the name that it has. */
  private boolean yieldsTo(Member other, Link own) {
    return other.copies != null
        && own.leadsToTheClusterOf(other.link)
        && (copies == null || other.name.compareTo(name) < 0);
  }

  private Health measure(Link own) {
    Instant start = settings.clock().instant();
    Room next;
    try {
      next = own.room();
    } catch (RuntimeException failure) {
      return new Health(Health.State.NOT_SCHEDULING, Failures.describe(failure));
    }
    inquirer.notePace(Duration.between(start, settings.clock().instant()));
    Room old = room;
    room = next;
    inquirer.noteFree(new Resources(next.free()));
    if (!old.size().equals(next.size())) {
      observer.roomHasChanged(this, true);
    }
    return Health.READY;
  }

  /** The time counts only while this hub runs and calls, so its own absence loses no member. */
  private synchronized Health timed(Health trouble) {
    Instant now = settings.clock().instant();
    Instant since =
        trouble.state() == Health.State.UNREACHABLE
            ? Objects.requireNonNullElse(awaySince, now)
            : null;
    awaySince = since;
    return since != null && !since.plus(settings.timeout()).isAfter(now)
        ? new Health(Health.State.LOST, trouble.message())
        : trouble;
  }

  private Link linkFor(Registration current) {
    if (!Objects.equals(current.access(), linked)) {
      unlink();
    }
    Link own = link;
    if (own == null) {
      own = new Link(Objects.requireNonNull(current.access()), settings.schedulerName());
      link = own;
      linked = current.access();
    }
    return own;
  }

  /** After any silence all is listed afresh, so that nothing is decided on an old picture. */
  private void connect(Link own) {
    if (copies != null) {
      return;
    }
    Copies next = new Copies(own.client(), settings);
    try {
      next.fill();
    } catch (RuntimeException failure) {
      next.close();
      throw failure;
    }
    copies = next;
    next.listen(
        object -> observer.copyHasChanged(this, object),
        () -> {
          inquirer.noteChange();
          observer.queuesHaveChanged(this);
        });
  }

  private void disconnect() {
    copies().ifPresent(Copies::close);
    copies = null;
  }

  private void unlink() {
    disconnect();
    Optional.ofNullable(link).ifPresent(Link::close);
    link = null;
    linked = null;
  }
}
