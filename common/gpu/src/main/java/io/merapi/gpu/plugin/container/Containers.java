package io.merapi.gpu.plugin.container;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.limiter.Limit;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.kubelet.DeviceHandler;
import io.merapi.kubelet.RefusedException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each container its grant. The kubelet asks for devices without naming the pod, so it gets
 * only a fresh CDI name. What that name stands for is written once the container is known.
 */
public final class Containers implements DeviceHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Containers.class);

  private final Allocations allocations;
  private final Holders holders;
  private final CdiGuard guard;
  private final Outfitter outfitter;
  private final Supplier<Survey> surveys;

  private final Executor soon;
  private final AtomicLong refusals = new AtomicLong();

  /** The executor should wait a moment, for the kubelet to take in the answer to its call. */
  public Containers(
      Allocations allocations,
      Holders holders,
      CdiGuard guard,
      Outfitter outfitter,
      Supplier<Survey> surveys,
      Executor soon) {
    this.allocations = allocations;
    this.holders = holders;
    this.guard = guard;
    this.outfitter = outfitter;
    this.surveys = surveys;

    this.soon = soon;
  }

  @Override
  public Additions allocate(Set<String> ids) {
    Allocation allocation = allocations.begin(ids);
    soon.execute(() -> prepareEarly(allocation));
    return new Additions(
        allocations.cdiDevices(allocation),
        guard.mounts(NodeSurvey.runtimeOf(surveys.get().node())));
  }

  @Override
  public void prepare(Set<String> ids) {
    if (ids.stream().noneMatch(id -> id.startsWith(Offer.DEVICE_PREFIX))) {
      return; // From Volcano's plugin, whose whole answer the kubelet still has.
    }
    try {
      Optional<Allocation> allocation = allocations.find(ids);
      if (allocation.isPresent()) {
        fulfil(allocation.get());
        LockSupport.parkNanos(outfitter.settling().toNanos());
      } else if (!holders.isInherited(ids, surveys.get())) {
        // An inherited container still has the spec that its own plugin wrote.
        throw new RefusedException(
            "the node has lost its record of this container: delete the pod");
      }
    } catch (RefusedException | UncheckedIOException refusal) {
      refusals.incrementAndGet();
      LOG.warn("Refused the container with {}: {}", ids, refusal.getMessage());
      throw new RefusedException("the container cannot have its vGPU: " + refusal.getMessage());
    }
  }

  /**
   * The devices that containers have. Where the records cannot know them all, the kubelet is asked,
   * and damaged records are made again.
   */
  public Set<String> heldDevices(Survey survey) {
    Set<String> held = new HashSet<>(allocations.heldDevices());
    if (allocations.anyDamaged() || survey.inherited().findAny().isPresent()) {
      try {
        for (Set<String> devices : holders.all(survey)) {
          devices.stream().filter(id -> id.startsWith(Offer.DEVICE_PREFIX)).forEach(held::add);
          allocations
              .find(devices)
              .filter(found -> found.holder() == null)
              .ifPresent(found -> soon.execute(() -> prepareEarly(found)));
        }
      } catch (RefusedException _) {
        // The kubelet is away, and is asked again at the next survey.
      }
    }
    return held;
  }

  /** Deletes the specs of these holders, and writes them anew if that can be done. */
  public void renew(Predicate<Holder> outdated) {
    for (Allocation allocation : allocations.all()) {
      Holder holder = allocation.holder();
      if (holder != null && outdated.test(holder)) {
        allocations.retract(allocation);
        soon.execute(() -> prepareEarly(allocation));
      }
    }
  }

  /** The containers that have been given their grants, until they are known to have ended. */
  public List<Holder> holders() {
    return allocations.all().stream()
        .flatMap(allocation -> Stream.ofNullable(allocation.holder()))
        .toList();
  }

  /** How many starts of containers were refused. */
  public long refusals() {
    return refusals.get();
  }

  /**
   * Deletes what was made for pods that have ended, and says whether there was any. The kubelet has
   * no call for that.
   *
   * @param livePods as a watch shows them, which may lag
   */
  public boolean sweep(List<Pod> livePods) {
    Set<String> live =
        livePods.stream().map(pod -> pod.getMetadata().getUid()).collect(Collectors.toSet());
    boolean any = false;
    for (Allocation allocation : allocations.all()) {
      Holder holder = allocation.holder();
      if (holder != null && !live.contains(holder.podUid()) && holders.hasEnded(holder)) {
        allocations.end(allocation);
        any = true;
      }
    }
    return any;
  }

  /**
   * Does the work while the pod's sandbox is being made. The runtime reads new specs in the
   * background, and fails a container whose spec it has not come to yet.
   */
  private void prepareEarly(Allocation allocation) {
    if (allocations.isOver(allocation)) {
      return; // Or an instance would be cut again for a pod that has just ended.
    }
    try {
      fulfil(allocation);
    } catch (RefusedException | UncheckedIOException _) {
      // It is tried again before the container starts, where a refusal reaches the pod.
    }
  }

  private void fulfil(Allocation allocation) {
    Survey survey = surveys.get();
    NodeSurvey base = survey.base();
    DriverEdits driver = base.driverEdits();
    if (driver == null || base.problems().containsKey(Need.LIMITER)) {
      throw new RefusedException(base.problem().orElse(""));
    }
    Holder holder = allocation.holder();
    if (holder == null) {
      holder = admit(allocation, survey, driver);
    }
    Function<Path, Edits> edits =
        outfitter.outfit(holder, usableCards(holder, base, driver), survey, driver);
    allocations.publish(
        allocation, holder, driver, ownFile -> edits.apply(ownFile).add(guard.release()));
  }

  /** Finds the container, checks its grant, and records both. */
  private Holder admit(Allocation allocation, Survey survey, DriverEdits driver) {
    NodeSurvey base = survey.base();
    if (!survey.configuration().known()) {
      throw new RefusedException(base.problem().orElse(""));
    }
    Holders.Found found = holders.find(allocation.devices(), survey, outfitter);
    Holder holder = found.holder();
    for (Limit limit : holder.limits()) {
      if (base.excluded().containsKey(limit.card())) {
        throw new RefusedException(
            "card " + limit.card() + " is not offered: " + base.excluded().get(limit.card()));
      }
    }
    var _ = usableCards(holder, base, driver);
    if (allocations.assign(allocation, holder)) {
      LOG.info("Gave {} {}", holder, holder.cuts().isEmpty() ? holder.limits() : holder.cuts());
      outfitter.welcome(found.pod(), holder);
    }
    return holder;
  }

  /** CUDA numbers a container's cards by their place on the bus, and so are these ordered. */
  private List<Gpu> usableCards(Holder holder, NodeSurvey survey, DriverEdits driver) {
    List<Gpu> cards = new ArrayList<>();
    for (Limit limit : holder.limits()) {
      String uuid = limit.card();
      if (survey.gpus().faults().containsKey(uuid)) {
        throw new RefusedException(
            "card " + uuid + " has failed: " + survey.gpus().faults().get(uuid));
      }
      Gpu card =
          survey.cards().stream()
              .filter(each -> each.uuid().equals(uuid))
              .findFirst()
              .orElseThrow(
                  () -> new RefusedException("card " + uuid + " is no longer in the node"));
      outfitter
          .obstacle(card, driver)
          .ifPresent(obstacle -> {
            throw new RefusedException("card " + uuid + ": " + obstacle);
          });
      cards.add(card);
    }
    cards.sort(Comparator.comparing(Gpu::busId));
    return cards;
  }
}
