package io.merapi.hub.line;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.SchedulerNames;
import io.merapi.api.hub.Room;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.kube.EventRecorder;
import io.merapi.translate.Translator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells the engine of the queues and the entries. For the engine's thread. */
final class Books {
  private final List<Event> events = new ArrayList<>();
  private final Translator translator;
  private final BiConsumer<@Nullable PodGroup, @Nullable PodGroup> counter;
  private final Map<Key, Entry> entries = new HashMap<>();
  private final Map<String, Long> held = new HashMap<>();

  /** The counter hears of each group as it would from a watch. */
  Books(EventRecorder recorder, BiConsumer<@Nullable PodGroup, @Nullable PodGroup> counter) {
    this.counter = counter;
    translator =
        new Translator(
            SchedulerNames.DEFAULT,
            VgpuResources.DEFAULT,
            event -> events.add(Fleet.adapt(event)),
            notice ->
                recorder.warning(subjectOf(notice.object()), notice.reason(), notice.message()));
  }

  /** For a queue, a priority class or a quota. */
  void describe(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    if (after == null) {
      translator.remove(Objects.requireNonNull(before));
    } else {
      translator.put(after);
    }
  }

  /** What the workload is known to want, or null. */
  @Nullable Resources wantedBy(Key key) {
    Entry entry = entries.get(key);
    return entry == null ? null : entry.wanted();
  }

  /** With no entry, the workload is forgotten. What it has taken in a turn is given up. */
  void describe(Key key, @Nullable Entry entry, boolean hasTaken) {
    Entry old = entry == null ? entries.remove(key) : entries.put(key, entry);
    PodGroup before = old == null ? null : old.groupOf(key);
    PodGroup after = entry == null ? null : entry.groupOf(key);
    boolean isAnother =
        old != null && (entry == null || !entry.subject().uid().equals(old.subject().uid()));
    Resources holds = entry == null ? null : entry.held();
    Resources wants = entry == null ? null : entry.wanted();
    if (wants == null || hasTaken || isAnother) {
      events.add(new Event.RemovePod(Fleet.wantedUid(key)));
    }
    if (holds == null || isAnother) {
      events.add(new Event.RemovePod(Fleet.heldUid(key)));
    }
    if (isAnother) {
      describe(before, null);
    }
    if (entry != null) {
      describe(before, after);
      if (holds != null) {
        events.add(Fleet.heldPod(key, holds, entry.startedAt()));
      }
      if (wants != null) {
        events.add(Fleet.wantedPod(key, wants, entry.standing() == Entry.Standing.BARRED));
      }
    }
    count(old == null ? null : old.held(), -1);
    count(holds, 1);
    if (before != null || after != null) {
      counter.accept(before, after);
    }
  }

  /** What is charged but takes no room that answers, as in a member that is away, bars nobody. */
  void describe(Room room) {
    Resources free = new Resources(room.free());
    events.add(
        Fleet.node(Charges.most(new Resources(room.size()), free.plus(new Resources(held)))));
    events.add(new Event.SetShared(new Resources(room.shared())));
  }

  void deliver(Engine engine) {
    translator.flush();
    events.forEach(engine::apply);
    events.clear();
  }

  private void count(@Nullable Resources amounts, int sign) {
    if (amounts != null) {
      amounts
          .amounts()
          .forEach((resource, amount) -> held.merge(resource, sign * amount, Long::sum));
    }
  }

  private HasMetadata subjectOf(HasMetadata object) {
    return Optional.of(object)
        .filter(PodGroup.class::isInstance)
        .flatMap(
            group -> Key.parse(group.getMetadata().getNamespace(), group.getMetadata().getName()))
        .flatMap(key -> Optional.ofNullable(entries.get(key)).map(entry -> entry.referenceTo(key)))
        .orElse(object);
  }
}
