package io.merapi.vgpu.container;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kubelet.DeviceHandler;
import io.merapi.kubelet.RefusedException;
import io.merapi.vgpu.offer.Announcer;
import io.merapi.vgpu.offer.Need;
import io.merapi.vgpu.offer.Offer;
import io.merapi.vgpu.offer.Survey;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
  private final Policy policy;
  private final Supplier<Survey> surveys;
  private final Announcer.Events events;
  private final Executor soon;
  private final AtomicLong refusals = new AtomicLong();

  /** The limiter, and whether a container may do without it. */
  public record Policy(Limiter limiter, boolean allowOptOut) {}

  /** The executor should wait a moment, for the kubelet to take in the answer to its call. */
  public Containers(
      Allocations allocations,
      Holders holders,
      CdiGuard guard,
      Policy policy,
      Supplier<Survey> surveys,
      Announcer.Events events,
      Executor soon) {
    this.allocations = allocations;
    this.holders = holders;
    this.guard = guard;
    this.policy = policy;
    this.surveys = surveys;
    this.events = events;
    this.soon = soon;
  }

  @Override
  public Additions allocate(Set<String> ids) {
    Allocation allocation = allocations.begin(ids);
    soon.execute(() -> prepareEarly(allocation));
    return new Additions(
        allocations.cdiDevices(allocation), guard.mounts(Survey.runtimeOf(surveys.get().node())));
  }

  @Override
  public void prepare(Set<String> ids) {
    if (ids.stream().noneMatch(id -> id.startsWith(Offer.DEVICE_PREFIX))) {
      return; // From Volcano's plugin, whose whole answer the kubelet still has.
    }
    try {
      fulfil(
          allocations
              .find(ids)
              .orElseThrow(() ->
                  new RefusedException(
                      "the node has lost its record of this container: delete the pod")));
    } catch (RefusedException | UncheckedIOException refusal) {
      refusals.incrementAndGet();
      LOG.warn("Refused the container with {}: {}", ids, refusal.getMessage());
      throw new RefusedException("the container cannot have its vGPU: " + refusal.getMessage());
    }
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
    try {
      fulfil(allocation);
    } catch (RefusedException | UncheckedIOException _) {
      // It is tried again before the container starts, where a refusal reaches the pod.
    }
  }

  private void fulfil(Allocation allocation) {
    Survey survey = surveys.get();
    DriverEdits driver = survey.driverEdits();
    if (driver == null || survey.problems().containsKey(Need.LIMITER)) {
      throw new RefusedException(survey.problem().orElse(""));
    }
    Holder known = allocation.holder();
    if (known != null) {
      write(allocation, known, survey, driver);
      return;
    }
    if (!survey.configuration().known()) {
      throw new RefusedException(survey.problem().orElse(""));
    }
    Holders.Found found = holders.find(allocation.devices(), survey);
    Holder holder = found.holder();
    for (Limit limit : holder.limits()) {
      if (survey.excluded().containsKey(limit.card())) {
        throw new RefusedException(
            "card " + limit.card() + " is not offered: " + survey.excluded().get(limit.card()));
      }
    }
    if (write(allocation, holder, survey, driver)) {
      LOG.info("Gave {} {}", holder, holder.limits());
      if (holder.optsOut() && !policy.allowOptOut()) {
        events.warning(
            found.pod(),
            "VgpuLimitKept",
            "Container %s sets %s, which has no effect unless the operator allows it"
                .formatted(holder.container(), Holders.OPT_OUT));
      }
    }
  }

  private boolean write(Allocation allocation, Holder holder, Survey survey, DriverEdits driver) {
    // CUDA numbers a container's cards by their place on the bus, and HAMi-core's limits go by
    // that.
    Map<Gpu, Limit> limits = new TreeMap<>(Comparator.comparing(Gpu::busId));
    holder.limits().forEach(limit -> limits.put(usableCard(limit.card(), survey, driver), limit));
    Limiter limiter = holder.optsOut() && policy.allowOptOut() ? Limiter.none() : policy.limiter();
    return allocations.fulfil(
        allocation,
        holder,
        driver,
        ownFile ->
            driver
                .forCards(List.copyOf(limits.keySet()))
                .add(limiter.edits(List.copyOf(limits.values()), ownFile))
                .add(guard.release()));
  }

  private static Gpu usableCard(String uuid, Survey survey, DriverEdits driver) {
    if (survey.gpus().faults().containsKey(uuid)) {
      throw new RefusedException(
          "card " + uuid + " has failed: " + survey.gpus().faults().get(uuid));
    }
    Gpu card =
        survey.cards().stream()
            .filter(each -> each.uuid().equals(uuid))
            .findFirst()
            .orElseThrow(() -> new RefusedException("card " + uuid + " is no longer in the node"));
    driver
        .gap(card)
        .ifPresent(gap -> {
          throw new RefusedException("card " + uuid + ": " + gap);
        });
    return card;
  }
}
