package io.merapi.server;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.kube.Availability;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.server.claim.ClaimKeeper;
import io.merapi.server.consultation.Consultant;
import io.merapi.translate.LoneGroups;
import io.merapi.translate.Notice;
import io.merapi.translate.Translator;
import io.merapi.translate.claim.DeviceClaims;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes what the watches see through the translator to the engine, on the engine's thread. */
final class ClusterFeed {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterFeed.class);

  private final List<Event> translated = new ArrayList<>();
  private final Translator translator;
  private final Consultant consultant;
  private final LoneGroups loneGroups;
  private Consumer<Event> tap = _ -> {};

  ClusterFeed(
      KubernetesClient client,
      Watches watches,
      SchedulerNames schedulerNames,
      VgpuResources vgpu,
      EngineLoop loop,
      EventRecorder events,
      OurPods pods,
      ClaimKeeper claims,
      MeterRegistry metrics) {
    consultant =
        new Consultant(
            pods::includes, work -> loop.submit(_ -> work.run()), translated::add, metrics);
    translator =
        new Translator(schedulerNames, vgpu, consultant::accept, notice -> tell(notice, events));
    loneGroups = new LoneGroups(schedulerNames, this::translate);
    List<Class<? extends HasMetadata>> kinds = new ArrayList<>(Translator.KINDS);

    Optional<String> obstacle = Availability.obstacle(client, Numatopology.class);
    if (obstacle.isPresent()) {
      LOG.warn("NUMA nodes are not heeded until {}", obstacle.get());
      kinds.remove(Numatopology.class);
      Availability.onceListable(
          client,
          List.of(Numatopology.class),
          () -> {
            follow(Numatopology.class, watches, loop);
            watches.start();
            LOG.info("NUMA nodes are heeded from now on");
          });
    }
    loop.submit(
        engine -> engine.setSuccessors(ref -> pods.find(ref).map(this::successorOf).orElse(null)));
    kinds.forEach(kind -> follow(kind, watches, loop));
    followJobs(client, watches, loop);
    followClaims(client, watches, loop, claims);
  }

  LoneGroups loneGroups() {
    return loneGroups;
  }

  Consultant consultant() {
    return consultant;
  }

  /** Has it hear of each event after the engine. Call it before the engine starts. */
  void tap(Consumer<Event> listener) {
    tap = listener;
  }

  /** For the engine's thread. */
  Candidate foresee(PodGroup group, List<Pod> pods, Consumer<String> ignored) {
    return translator.foresee(group, pods, ignored);
  }

  GroupSpec foresee(Job job) {
    return translator.foresee(job, Instant.now());
  }

  void flush(Engine engine) {
    translator.flush();
    deliver(engine);
  }

  private void followClaims(
      KubernetesClient client, Watches watches, EngineLoop loop, ClaimKeeper claims) {
    Runnable follow =
        () -> {
          DeviceClaims.KINDS.forEach(kind -> follow(kind, watches, loop));
          claims.followClaims();
        };
    Optional<String> obstacle = obstacleToClaims(client);
    if (obstacle.isEmpty()) {
      follow.run();
      return;
    }
    LOG.info("ResourceClaims are left to kube-scheduler until {}", obstacle.get());
    translator.followClaims(false);
    Availability.onceListable(
        client,
        DeviceClaims.KINDS,
        () -> {
          follow.run();
          watches.start();
          loop.submit(_ -> translator.followClaims(true));
          LOG.info("ResourceClaims are planned from now on");
        });
  }

  private static Optional<String> obstacleToClaims(KubernetesClient client) {
    String api = HasMetadata.getApiVersion(ResourceClaim.class);
    return client.getApiResources(api) == null
        ? Optional.of("the cluster serves " + api)
        : DeviceClaims.KINDS.stream()
            .flatMap(kind -> Availability.obstacle(client, kind).stream())
            .findFirst();
  }

  private void followJobs(KubernetesClient client, Watches watches, EngineLoop loop) {
    Optional<String> obstacle = Availability.obstacle(client, Job.class);
    if (obstacle.isEmpty()) {
      translator.followJobs();
      follow(Job.class, watches, loop);
      return;
    }
    // A cluster that runs no Jobs need not have their CRD, so this is no warning.
    LOG.info("The templates of Jobs are not read until {}", obstacle.get());
    Availability.onceListable(
        client,
        List.of(Job.class),
        () -> {
          follow(Job.class, watches, loop);
          watches.start();
          loop.submit(_ -> translator.followJobs());
          LOG.info("The templates of Jobs are read from now on");
        });
  }

  private void follow(Class<? extends HasMetadata> kind, Watches watches, EngineLoop loop) {
    watches
        .of(kind)
        .listen((before, after) ->
            loop.submit(engine -> {
              loneGroups.observe(before, after);
              deliver(engine);
            }));
  }

  /** A lone pod gets the same notices as its group would. */
  private static void tell(Notice notice, EventRecorder events) {
    if (!LoneGroups.isMadeUp(notice.object().getMetadata().getUid())) {
      events.warning(notice.object(), notice.reason(), notice.message());
    }
  }

  private void translate(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    HasMetadata object = Objects.requireNonNullElse(after, before);
    try {
      consultant.observe(before, after);
      if (after == null) {
        translator.remove(object);
      } else {
        translator.put(object);
      }
    } catch (RuntimeException failure) {
      LOG.error(
          "{} {} cannot be read, and is passed over", object.getKind(), Watch.key(object), failure);
    }
  }

  private @Nullable PodSpec successorOf(Pod pod) {
    try {
      return translator.successorOf(pod);
    } catch (RuntimeException failure) {
      LOG.error("Pod {} cannot be read, and is not moved", Watch.key(pod), failure);
      return null;
    }
  }

  private void deliver(Engine engine) {
    translated.forEach(engine::apply);
    translated.forEach(tap);
    translated.clear();
  }
}
