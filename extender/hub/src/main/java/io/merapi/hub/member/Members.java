package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Room;
import io.merapi.controllers.base.Facilities;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.kube.Watch;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The registered members. */
public final class Members {
  private static final Logger LOG = LoggerFactory.getLogger(Members.class);
  private static final Duration TIME_TO_MEET = Duration.ofSeconds(8);

  /**
   * What all members have in common.
   *
   * @param namespace of the Secrets and ClusterProfiles
   * @param timeout how long one must be unreachable before it is lost
   */
  public record Settings(
      String hubId,
      String namespace,
      String schedulerName,
      Duration timeout,
      InstantSource clock) {}

  /** Hears from many threads. */
  public interface Listener {
    /** A member has come, gone or changed its health. */
    void contactHasChanged();

    /** It may have other kinds of resource too. */
    void sizeHasChanged(boolean inKinds);

    /** Of those that are ready. It hears of them every second. */
    void totalsAre(Room totals);

    /** A member may now start what it could not. It must not block. */
    void thereIsNews();

    void copyHasChanged(String member, HasMetadata copyOrGroup);
  }

  /** One member, as the read API lists it. */
  public record Row(
      String name,
      String state,
      String message,
      String registeredBy,
      int jobs,
      Map<String, Long> size,
      Map<String, Long> free) {}

  private final Facilities facilities;
  private final Settings settings;
  private final Watch<Secret> secrets;
  private final QueueMirror mirror;
  private final MemberMarks marks;
  private final Map<String, Member> byName = new ConcurrentSkipListMap<>();
  private final Map<String, Instant> missingSince = new ConcurrentHashMap<>();
  private volatile Supplier<List<? extends ClusterProfile>> profiles = List::of;
  private volatile @Nullable Listener listener;
  private volatile Resources largest = Resources.NONE;

  /** Make it before the watches start. */
  public Members(Facilities facilities, Settings settings) {
    this.facilities = facilities;
    this.settings = settings;
    secrets =
        facilities.watches().in(Secret.class, settings.namespace(), "type!=helm.sh/release.v1");
    mirror = new QueueMirror(facilities.watches(), settings.hubId(), byName);
    marks = new MemberMarks(facilities, byName);
  }

  /** Returns once each member has been called, so that the first turns go by the whole fleet. */
  public void start(Listener only) throws InterruptedException {
    listener = only;
    if (!followProfiles()) {
      Thread.startVirtualThread(this::awaitProfiles);
    }
    secrets.listen((_, _) -> review());
    mirror.start();
    marks.start();
    Instant deadline = settings.clock().instant().plus(TIME_TO_MEET);
    for (Member member : all()) {
      member.awaitFirstCall(Duration.between(settings.clock().instant(), deadline));
    }
    addUp();
  }

  public Settings settings() {
    return settings;
  }

  /** In the order of their names. */
  public List<Member> all() {
    return List.copyOf(byName.values());
  }

  public Optional<Member> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  public Optional<Copies> copiesIn(String name) {
    return find(name).flatMap(Member::copies);
  }

  /** Of each resource, the most that one member has. */
  public Resources largest() {
    return largest;
  }

  /** A name that is not registered counts as unreachable, from when it is first missed. */
  public Contact contactWith(String name) {
    Member member = byName.get(name);
    if (member == null) {
      return timeLost(name).isPresent() ? Contact.LOST : Contact.SILENT;
    }
    return member.copies().isPresent()
        ? Contact.CONNECTED
        : member.health().state() == Health.State.LOST && timeLost(name).isPresent()
            ? Contact.LOST
            : Contact.SILENT;
  }

  /** Since when it has been lost. */
  public Optional<Instant> timeLost(String name) {
    Member member = byName.get(name);
    Optional<Instant> away =
        member == null
            ? Optional.of(missingSince.computeIfAbsent(name, _ -> settings.clock().instant()))
            : member.awaySince();
    return away.map(since -> since.plus(settings.timeout()))
        .filter(time -> !time.isAfter(settings.clock().instant()));
  }

  /** Such as "member east is Unreachable". */
  public String describe(String name) {
    return "member %s is %s"
        .formatted(
            name,
            find(name).map(member -> member.health().state().toString()).orElse("not registered"));
  }

  public List<Row> rows() {
    return all().stream()
        .map(member ->
            new Row(
                member.name(),
                member.health().state().toString(),
                member.health().message(),
                member.registration().source().getKind(),
                member.copies().map(Copies::count).orElse(0),
                member.room().size(),
                member.isReady() ? member.room().free() : Map.of()))
        .toList();
  }

  /** Returns false while the kind is not served. */
  private boolean followProfiles() {
    return ClusterProfile.VERSIONS.stream().anyMatch(this::follow);
  }

  private <T extends ClusterProfile> boolean follow(Class<T> version) {
    try {
      facilities.client().resources(version).inNamespace(settings.namespace()).list();
    } catch (KubernetesClientException _) {
      return false;
    }
    Watch<T> watch = facilities.watches().in(version, settings.namespace(), "");
    facilities.watches().start();
    profiles = watch::list;
    watch.listen((_, _) -> review());
    return true;
  }

  private void awaitProfiles() {
    try {
      do {
        Thread.sleep(Duration.ofSeconds(15));
      } while (!followProfiles());
    } catch (InterruptedException _) {
      // No longer wanted.
    }
  }

  /** A labelled Secret goes before a ClusterProfile of its name. */
  private synchronized void review() {
    Map<String, Registration> wanted = new HashMap<>();
    profiles
        .get()
        .forEach(profile ->
            wanted.put(
                profile.getMetadata().getName(),
                Registration.of(profile, name -> secrets.get(settings.namespace(), name))));
    secrets.list().stream()
        .filter(secret ->
            !Metadata.labels(secret).getOrDefault(HubNames.MEMBER, "false").equals("false"))
        .forEach(secret -> wanted.put(secret.getMetadata().getName(), Registration.of(secret)));
    boolean haveChanged = !wanted.keySet().equals(byName.keySet());
    for (Member member : all()) {
      if (!wanted.containsKey(member.name())) {
        LOG.info("Member {} is no longer registered", member.name());
        byName.remove(member.name());
        member.remove();
      }
    }
    wanted.forEach(this::register);
    if (haveChanged) {
      marks.show();
      addUp();
      listener().contactHasChanged();
    }
  }

  private void register(String name, Registration registration) {
    Member known = byName.get(name);
    if (known == null) {
      Member member = new Member(registration, settings, new Relay(), listener()::thereIsNews);
      byName.put(name, member);
      missingSince.remove(name);
      member.start();
    } else {
      known.describe(registration);
    }
    marks.review(name);
  }

  private synchronized void addUp() {
    List<Room> ready = all().stream().filter(Member::isReady).map(Member::room).toList();
    largest =
        all().stream()
            .map(member -> Charges.times(new Resources(member.room().size()), 1))
            .reduce(Resources.NONE, Charges::most);
    Function<Function<Room, Map<String, Long>>, Map<String, Long>> total =
        figure -> Charges.sum(ready.stream().map(figure).map(Resources::new)).amounts();
    listener()
        .totalsAre(
            new Room(total.apply(Room::size), total.apply(Room::free), total.apply(Room::shared)));
  }

  private Listener listener() {
    return Objects.requireNonNull(listener);
  }

  /**
   * While none answered, the fault may have been the hub's own. Or else the first to return would
   * be given the jobs of the others, which are well. Returns whether that was so.
   */
  private synchronized boolean excuseCommonAbsence() {
    List<Member> called =
        all().stream().filter(member -> member.health().state() != Health.State.INVALID).toList();
    List<Instant> times = called.stream().flatMap(member -> member.awaySince().stream()).toList();
    if (times.size() < 2 || times.size() < called.size()) {
      return false;
    }
    Duration common = Duration.between(Collections.max(times), settings.clock().instant());
    called.forEach(member -> member.excuse(common));
    return true;
  }

  private final class Relay implements Member.Observer {
    @Override
    public List<Member> all() {
      return Members.this.all();
    }

    @Override
    public void hasReturned() {
      if (excuseCommonAbsence()) {
        listener().contactHasChanged();
      }
    }

    @Override
    public void healthHasChanged(Member member) {
      LOG.atLevel(member.isReady() ? Level.INFO : Level.WARN)
          .log("Member {} is {}", member.name(), member.health());
      marks.review(member.name());
      marks.show();
      mirror.review(member.name());
      addUp();
      listener().contactHasChanged();
    }

    @Override
    public void roomHasChanged(Member member, boolean inSize) {
      Set<String> kinds = largest.amounts().keySet();
      addUp();
      if (inSize) {
        listener().sizeHasChanged(!kinds.equals(largest.amounts().keySet()));
      }
    }

    @Override
    public void copyHasChanged(Member member, HasMetadata copyOrGroup) {
      listener().copyHasChanged(member.name(), copyOrGroup);
    }

    @Override
    public void queuesHaveChanged(Member member) {
      mirror.review(member.name());
    }
  }
}
