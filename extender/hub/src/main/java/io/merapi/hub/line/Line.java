package io.merapi.hub.line;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.merapi.api.hub.Room;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The workloads that hold or want a part of their queues. A turn is a plan of the engine's: the
 * amounts are set aside, in fair order, until the workload takes them or its entry changes. Any
 * thread may call.
 */
public final class Line {
  /** Called on the engine's thread, so it must not block. */
  public interface Listener {
    /** It may hear of one turn more than once. */
    void turnHasCome(Key key);

    void reasonHasChanged(Key key);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Line.class);

  private final EngineThread engine;
  private final Books books;
  private final Set<Key> turns = ConcurrentHashMap.newKeySet();
  private final Map<Key, Reason> reasons = new ConcurrentHashMap<>();

  // For the engine's thread.
  private final Map<Key, CompletableFuture<Boolean>> takings = new HashMap<>();
  private final Set<Key> spent = new HashSet<>();

  // Guarded by this.
  private final Map<Key, Entry> entries = new HashMap<>();
  private final Set<Key> changed = new LinkedHashSet<>();
  private @Nullable Room room;
  private int batches;
  private boolean isReopened;

  private volatile @Nullable Listener listener;

  /** The counter hears of each workload as a PodGroup, as it would from a watch. */
  public Line(
      EngineThread engine,
      EventRecorder events,
      BiConsumer<@Nullable PodGroup, @Nullable PodGroup> counter) {
    this.engine = engine;
    books = new Books(events, counter);
  }

  public void follow(Watches watches) {
    Stream.of(Queue.class, PriorityClass.class, ResourceQuota.class)
        .forEach(kind -> watches.of(kind).listen(this::describe));
  }

  public void listen(Listener only) {
    listener = only;
  }

  /** With no entry, the workload holds and wants nothing. */
  public synchronized void put(Key key, @Nullable Entry entry) {
    if (!Objects.equals(entry, entry == null ? entries.remove(key) : entries.put(key, entry))) {
      changed.add(key);
      stir();
    }
  }

  /** The totals of the members that take work. */
  public synchronized void setRoom(Room totals) {
    room = totals;
    stir();
  }

  /** The engine hears of all that is put meanwhile at once, so that it can put them in order. */
  public void together(Runnable changes) {
    synchronized (this) {
      batches++;
    }
    try {
      changes.run();
    } finally {
      synchronized (this) {
        batches--;
        stir();
      }
    }
  }

  /** Has the turns that are open given out again, along with the next changes. */
  public synchronized void reopen() {
    isReopened = true;
    stir();
  }

  public boolean hasTurn(Key key) {
    return turns.contains(key);
  }

  /**
   * Uses a turn, after a last look at the queues. Returns whether it is still good for so much. If
   * so, the next entry must hold it.
   */
  public boolean take(Key key, Resources needed) {
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    engine.submit(it -> {
      synchronized (this) {
        if (isReopened) {
          outcome.complete(false);
          return;
        }
        if (changed.remove(key)) {
          apply(key);
        }
      }
      books.deliver(it);
      Resources granted = books.wantedBy(key);
      if (granted != null
          && Charges.covers(granted, needed)
          && it.arrive(Fleet.wantedUid(key), Fleet.NODE) instanceof Verdict.Accepted) {
        takings.put(key, outcome);
      } else {
        outcome.complete(false);
      }
    });
    return outcome.join();
  }

  /** Why the engine gives it no turn. */
  public Optional<Reason> reasonOf(Key key) {
    return Optional.ofNullable(reasons.get(key))
        .filter(reason -> reason.cause() != Reason.Cause.HINDERED_MEMBER);
  }

  /** Its place among those that wait in its queue. */
  public Optional<Explanation.Turn> placeOf(Key key) {
    return engine.ask(it ->
        Optional.ofNullable(it.inquiries().explain(Fleet.groupOf(key), null))
            .map(Explanation::turn));
  }

  /** Call on the engine's thread, before it decides. */
  public void flush(Engine target) {
    synchronized (this) {
      if (batches == 0) {
        if (isReopened) {
          isReopened = false;
          // One that is being taken has left its plan already.
          turns.stream().filter(key -> !takings.containsKey(key)).forEach(spent::add);
          turns.stream().filter(spent::contains).forEach(changed::add);
        }
        changed.forEach(this::apply);
        changed.clear();
        Optional.ofNullable(room).ifPresent(books::describe);
        room = null;
      }
    }
    books.deliver(target);
  }

  /** Call on the engine's thread, with each of its decisions. */
  public void hear(Decision decision) {
    switch (decision) {
      case Decision.Nominate nomination ->
          Fleet.keyOf(nomination.pod())
              .ifPresent(key -> {
                turns.add(key);
                tell(Listener::turnHasCome, key);
              });
      case Decision.Withdraw withdrawal ->
          Fleet.keyOf(withdrawal.pod()).ifPresent(key -> endTurn(key, false));
      case Decision.Bind bind ->
          Fleet.keyOf(bind.placements().getFirst().pod()).ifPresent(key -> endTurn(key, true));
      case Decision.GroupReport report ->
          Key.parse(report.group().namespace(), report.group().name())
              .ifPresent(key -> noteReason(key, report.reason()));
      default -> {}
    }
  }

  /** For a queue, a priority class or a quota. */
  void describe(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    engine.submit(_ -> {
      try {
        books.describe(before, after);
      } catch (RuntimeException failure) {
        HasMetadata object = Objects.requireNonNullElse(after, before);
        LOG.error(
            "{} {} cannot be read, and is passed over",
            object.getKind(),
            Watch.key(object),
            failure);
      }
    });
  }

  private void stir() {
    engine.submit(_ -> {});
  }

  private void apply(Key key) {
    Entry entry = entries.get(key);
    boolean isSpent = spent.remove(key);
    books.describe(key, entry, isSpent);
    if (entry == null || entry.wanted() == null) {
      reasons.remove(key);
    } else if (turns.contains(key) && !isSpent) {
      // Changes can cancel out, and the turn then stands.
      tell(Listener::turnHasCome, key);
    }
  }

  private void endTurn(Key key, boolean isTaken) {
    turns.remove(key);
    if (isTaken) {
      spent.add(key);
    }
    Optional.ofNullable(takings.remove(key)).ifPresent(outcome -> outcome.complete(isTaken));
  }

  private void noteReason(Key key, @Nullable Reason reason) {
    if (!Objects.equals(reason, reason == null ? reasons.remove(key) : reasons.put(key, reason))) {
      tell(Listener::reasonHasChanged, key);
    }
  }

  private void tell(BiConsumer<Listener, Key> news, Key key) {
    Optional.ofNullable(listener).ifPresent(it -> news.accept(it, key));
  }
}
