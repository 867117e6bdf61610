package io.merapi.hub.karmada;

import com.google.common.collect.Sets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.base.Times;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.data.DataSources;
import io.merapi.hub.dispatch.Account;
import io.merapi.hub.karmada.Parties.Bound;
import io.merapi.hub.karmada.Parties.Party;
import io.merapi.hub.line.Entry;
import io.merapi.hub.line.Line;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Keeps Karmada's workloads in line, and releases their ResourceBindings in their turns. The parts
 * of a HyperJob take one turn. A binding that is released is all the record that there is.
 */
final class Bindings implements Controller, Line.Listener {
  /** On a suspended ResourceBinding: why. */
  static final String WAITING = "merapi.io/waiting";

  private static final Duration TIME_FOR_CLAIMS = Duration.ofSeconds(2);

  private final Facilities facilities;
  private final Line line;
  private final DataSources data;
  private final Propagator propagator;
  private final Supplier<Resources> offered;
  private final Parties parties;

  /** The UIDs of those that have had their turn, until they are seen to be released. */
  private final Set<String> granted = ConcurrentHashMap.newKeySet();

  private final Set<Key> known = ConcurrentHashMap.newKeySet();
  private final Map<Key, String> reasons = new ConcurrentHashMap<>();
  private final WorkQueue<Key> turns = new WorkQueue<>("turns", this::use);
  private final WorkQueue<Key> work = new WorkQueue<>("resource-bindings", this::write);

  Bindings(
      Facilities facilities,
      Line line,
      DataSources data,
      Propagator propagator,
      Supplier<Resources> offered) {
    this.facilities = facilities;
    this.line = line;
    this.data = data;
    this.propagator = propagator;
    this.offered = offered;
    parties = new Parties(facilities, data, propagator, offered);
    parties.listen(this::review);
    facilities.watches().of(ResourceBinding.class).listen(this::bindingHasChanged);
    data.listen(this::review);
  }

  @Override
  public void start() {
    turns.start(1);
    work.start(8);
  }

  @Override
  public void close() {
    turns.close();
    work.close();
  }

  @Override
  public void turnHasCome(Key key) {
    turns.add(key);
  }

  @Override
  public void reasonHasChanged(Key key) {
    work.add(key);
  }

  void refresh() {
    line.together(() -> List.copyOf(known).forEach(this::review));
  }

  /** Why it waits, or null. */
  @Nullable String reasonOf(Key key) {
    return reasons.get(parties.headOf(key));
  }

  int countIn(String cluster) {
    return parties.countIn(cluster);
  }

  Optional<Account> explain(Key key) {
    Key head = parties.headOf(key);
    Party party = parties.partyOf(head);
    return Optional.ofNullable(party.head())
        .map(_ ->
            new Account(
                key.kind().title(),
                key.namespace(),
                key.name(),
                party.all().isEmpty() ? "" : party.all().getFirst().demand().queue(),
                line.placeOf(head).orElse(null),
                party.all().isEmpty()
                    ? "it has finished, or Karmada has made no ResourceBinding for it"
                    : reasons.get(head),
                List.of(),
                party.all().stream().flatMap(bound -> placesOf(bound.binding())).toList()));
  }

  private static Stream<Account.Whereabouts> placesOf(ResourceBinding binding) {
    String clusters = String.join(",", binding.clusters());
    return binding.workload().stream()
        .map(key ->
            new Account.Whereabouts(
                key.name(), clusters, binding.isSuspended() ? "Waiting" : "Released", "", null));
  }

  private void bindingHasChanged(
      @Nullable ResourceBinding before, @Nullable ResourceBinding after) {
    ResourceBinding binding = Objects.requireNonNullElse(after, before);
    binding
        .workload()
        .ifPresent(key -> {
          parties.note(key, after);
          if (after == null || !after.isSuspended()) {
            granted.remove(binding.getMetadata().getUid());
          }
          review(parties.headOf(key));
        });
  }

  private synchronized void review(Key key) {
    Party party =
        parties.headOf(key).equals(key) ? parties.partyOf(key) : new Party(null, List.of(), null);
    HasMetadata head = party.head();
    if (head == null || party.all().isEmpty()) {
      known.remove(key);
      reasons.remove(key);
      line.put(key, null);
      return;
    }
    known.add(key);
    Demand first = party.all().getFirst().demand();
    Resources held = sumOf(party, false);
    Instant created = Times.parse(head.getMetadata().getCreationTimestamp()).orElse(Instant.EPOCH);
    // A claim that is applied along with its workload may come a moment after it.
    Duration early = Duration.between(facilities.clock().instant(), created.plus(TIME_FOR_CLAIMS));
    boolean awaitsClaims =
        data.areInUse()
            && early.isPositive()
            && early.compareTo(TIME_FOR_CLAIMS.multipliedBy(2)) < 0;
    Resources wanted = party.obstacle() == null && !awaitsClaims ? sumOf(party, true) : null;
    line.put(
        key,
        held == null && wanted == null
            ? null
            : new Entry(
                Entry.Subject.of(head, first.queue(), first.priorityClass(), first.estimate()),
                held,
                null,
                wanted,
                held == null ? Entry.Standing.IN_LINE : Entry.Standing.REPAIR));
    if (awaitsClaims) {
      turns.addAfter(key, early);
    }
    work.add(key);
  }

  private synchronized void use(Key key) {
    Party party = parties.partyOf(key);
    Resources wanted = sumOf(party, true);
    if (wanted != null && party.obstacle() == null && line.hasTurn(key) && line.take(key, wanted)) {
      party.all().stream()
          .map(Bound::binding)
          .filter(this::waits)
          .forEach(binding -> granted.add(binding.getMetadata().getUid()));
    }
    review(key);
  }

  private void write(Key key) {
    Party party = parties.partyOf(key);
    String reason =
        party.all().stream().map(Bound::binding).noneMatch(this::waits)
            ? null
            : party.obstacle() != null
                ? party.obstacle()
                : line.reasonOf(key).map(Bindings::wordsOf).orElse(null);
    String old = reason == null ? reasons.remove(key) : reasons.put(key, reason);
    if (!Objects.equals(old, reason)) {
      propagator.review(key);
    }
    if (reason != null && old == null && party.head() != null) {
      facilities.events().warning(party.head(), Note.WAITING, reason);
    }
    Set<String> clusters = data.of(key).clusters();
    for (Bound bound : party.all()) {
      ResourceBinding binding = bound.binding();
      MergePatch<ResourceBinding> patch =
          MergePatch.of(binding)
              .annotate(
                  List.of(WAITING),
                  reason == null || !waits(binding) ? Map.of() : Map.of(WAITING, reason));
      JsonNode placement = binding.getSpec().path("placement");
      if (clusters != null && !waits(binding)) {
        // One that Karmada has placed is not moved for its data.
        Placements.narrowed(placement, Sets.union(clusters, Set.copyOf(binding.clusters())))
            .ifPresent(next ->
                patch.change(placement.isObject() ? placement : null, next, "spec", "placement"));
      }
      if (binding.isSuspended() && !waits(binding)) {
        patch.set(false, "spec", "suspension", "scheduling");
      }
      if (!patch.isEmpty()) {
        Failures.unlessGone(() -> patch.ifUnchanged().apply(facilities.client()));
      }
    }
  }

  private static String wordsOf(Reason reason) {
    return reason.cause() == Reason.Cause.NO_ROOM
        ? "the ready clusters together have too little room, or it is kept for a workload that is ahead"
        : reason.message();
  }

  private boolean waits(ResourceBinding binding) {
    return binding.isSuspended() && !granted.contains(binding.getMetadata().getUid());
  }

  /** Of those that wait, or of the others. Null if there are none. */
  private @Nullable Resources sumOf(Party party, boolean waiting) {
    List<Bound> chosen =
        party.all().stream().filter(bound -> waits(bound.binding()) == waiting).toList();
    return chosen.isEmpty()
        ? null
        : Charges.known(
            Charges.sum(chosen.stream().map(bound -> bound.demand().amounts())), offered.get());
  }
}
