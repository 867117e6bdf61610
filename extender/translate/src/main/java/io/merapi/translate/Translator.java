package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.merapi.api.Lane;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.translate.claim.DeviceClaims;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the cluster's objects, in any order, and tells the engine what they mean. For one thread.
 */
public final class Translator {
  /** The kinds of object that it needs to be given, besides {@link DeviceClaims#KINDS}. */
  public static final List<Class<? extends HasMetadata>> KINDS =
      List.of(
          Namespace.class,
          PriorityClass.class,
          StorageClass.class,
          PersistentVolume.class,
          PersistentVolumeClaim.class,
          ResourceQuota.class,
          PodDisruptionBudget.class,
          Node.class,
          HyperNode.class,
          Numatopology.class,
          Queue.class,
          PodGroup.class,
          Pod.class);

  private final Storage storage = new Storage();
  private final PodTerms terms = new PodTerms();
  private final ResourceNames resourceNames = new ResourceNames();
  private final CardSizes cardSizes = new CardSizes();
  private final PodNuma podNuma = new PodNuma();
  private final VgpuResources vgpu;
  private final Consumer<Event> events;
  private final Notices notices;
  private final DeviceClaims deviceClaims;
  private final Pods podReader;
  private final PodFeed pods;
  private final Blueprints blueprints;
  private final GroupFeed groups;
  private final DomainFeed domains;
  private final QuotaFeed quotas;
  private final NumaFeed numa;
  private boolean areBlueprintsStale;

  public Translator(
      SchedulerNames schedulerNames,
      VgpuResources vgpu,
      Consumer<Event> events,
      Consumer<Notice> noticeSink) {
    this.vgpu = vgpu;
    this.events = events;
    notices = new Notices(noticeSink);
    deviceClaims = new DeviceClaims(schedulerNames::includes, notices::update);
    podReader =
        new Pods(
            schedulerNames,
            storage,
            deviceClaims,
            terms,
            resourceNames,
            new PodCards(vgpu, cardSizes),
            podNuma);
    pods = new PodFeed(podReader, notices, events);
    blueprints = new Blueprints(podReader, vgpu);
    groups = new GroupFeed(resourceNames, vgpu, blueprints, notices, events);
    domains = new DomainFeed(events);
    quotas = new QuotaFeed(notices, events);
    numa = new NumaFeed(notices, events);
  }

  /** Says whether it is given {@link DeviceClaims#KINDS}, which not every cluster serves. */
  public void followClaims(boolean isGiven) {
    deviceClaims.setFollowing(isGiven);
  }

  /** Says that it is given Jobs too. From then on, a group that names one is admitted by it. */
  public void followJobs() {
    blueprints.followJobs();
    areBlueprintsStale = true;
  }

  /**
   * Takes a new or changed object. One that replaces another of its name must follow its removal.
   */
  public void put(HasMetadata object) {
    switch (object) {
      case Pod pod -> {
        deviceClaims.describe(pod, true);
        pods.put(pod);
      }
      case PodGroup group -> groups.put(group);
      case Job job -> groups.describeJob(job, true);
      case HyperNode hyperNode -> domains.put(hyperNode);
      case Numatopology topology -> numa.put(topology);
      case Node node -> {
        NodeSpec spec = Nodes.describe(node, vgpu);
        putNode(deviceClaims.equip(spec));
        domains.describeNode(spec.name(), spec);
        cardSizes.describeNode(spec.name(), spec);
        numa.describeNode(spec.name(), node);
        notices.update(node, Nodes.ignoredIn(node, vgpu));
      }
      case Queue queue -> {
        QueueReading.Result reading = QueueReading.of(queue);
        events.accept(new Event.PutQueue(reading.spec()));
        groups.describeQueue(reading.spec().name(), queue);
        notices.update(
            queue,
            Stream.concat(reading.ignored().stream(), Lane.faultIn(queue).stream()).toList());
      }
      case ResourceQuota quota -> quotas.put(quota);
      case PodDisruptionBudget budget ->
          events.accept(new Event.PutBudget(Budgets.describe(budget)));
      default -> describeContext(object, true);
    }
  }

  public void remove(HasMetadata object) {
    String name = object.getMetadata().getName();
    notices.forget(object);
    resourceNames.forget(object);
    switch (object) {
      case Pod pod -> {
        deviceClaims.describe(pod, false);
        pods.remove(pod);
      }
      case PodGroup group -> groups.remove(group);
      case Job job -> groups.describeJob(job, false);
      case HyperNode _ -> domains.remove(name);
      case Numatopology _ -> numa.remove(name);
      case Node _ -> {
        events.accept(new Event.RemoveNode(name));
        domains.describeNode(name, null);
        cardSizes.describeNode(name, null);
        numa.describeNode(name, null);
        deviceClaims.forgetNode(name);
      }
      case Queue _ -> {
        events.accept(new Event.RemoveQueue(name));
        groups.describeQueue(name, null);
      }
      case ResourceQuota quota -> quotas.remove(quota);
      case PodDisruptionBudget budget ->
          events.accept(new Event.RemoveBudget(budget.getMetadata().getNamespace(), name));
      default -> describeContext(object, false);
    }
  }

  /**
   * Sends the events that were held back to be merged. Call it before the engine decides. Objects
   * are read when they are put, so none can make this fail.
   */
  public void flush() {
    domains.flush();
    DeviceClaims.Changes changes = deviceClaims.takeChanges();
    changes.nodes().forEach(this::putNode);
    changes.pods().forEach(pods::put);
    areBlueprintsStale |= changes.affectsJobs();

    if (cardSizes.takeChange()) {
      pods.cardSizesChanged();
      areBlueprintsStale = true;
    }
    if (podNuma.noteNumatopologies(!numa.isEmpty())) {
      pods.numatopologiesCameOrWent();
      areBlueprintsStale = true;
    }
    if (areBlueprintsStale) {
      areBlueprintsStale = false;
      groups.redrawBlueprints();
    }
    groups.flush();
  }

  /**
   * Describes a gang that does not exist, and so leaves no trace. Unusable objects make it throw.
   */
  public Candidate foresee(PodGroup group, List<Pod> members, Consumer<String> ignored) {
    ObjectMeta metadata = group.getMetadata();
    metadata.setUid("foreseen");
    List<PodSpec> described = new ArrayList<>();
    for (Pod pod : members) {
      pod.setStatus(null);
      pod.getSpec().setNodeName(null);
      pod.getMetadata().setUid("foreseen-" + described.size());
      pod.getMetadata().setNamespace(metadata.getNamespace());
      pod.getMetadata().setCreationTimestamp(null);
      pod.getMetadata().setDeletionTimestamp(null);
      pod.getMetadata()
          .setName(
              Objects.requireNonNullElse(pod.getMetadata().getName(), "pod-" + described.size()));
      pod.getMetadata().getAnnotations().put(Names.GROUP_NAME, metadata.getName());
      TemplatePods.applyDefaults(pod.getSpec(), vgpu);
      described.add(podReader.foresee(pod));
      Unsupported.in(pod).forEach(ignored);
      if (Absent.asEmpty(pod.getSpec().getResourceClaims()).size()
          > described.getLast().shape().claims().claims().size()) {
        ignored.accept(
            "its devices are not counted, but for those of ResourceClaimTemplates that the cluster has");
      }
    }
    return new Candidate(groups.foresee(group, ignored), described);
  }

  /**
   * The same for the gang of a Job that is created now.
   *
   * @throws IllegalArgumentException with the reason, if it could not run here
   */
  public GroupSpec foresee(Job job, Instant now) {
    String namespace = job.getMetadata().getNamespace();
    if (!terms.hasNamespace(namespace)) {
      throw new IllegalArgumentException("namespace %s does not exist".formatted(namespace));
    }
    job.getMetadata().setUid("foreseen");
    job.getMetadata().setCreationTimestamp(now.toString());
    try {
      return groups.foresee(job);
    } catch (IllegalArgumentException refusal) {
      throw refusal;
    } catch (RuntimeException unchecked) {
      throw new IllegalArgumentException("its templates cannot be read", unchecked);
    }
  }

  /** The pod that would replace this running one, or null if none can be counted on. */
  public @Nullable PodSpec successorOf(Pod running) {
    Pod next = Restarts.successorOf(running, blueprints.jobOf(running));
    return next == null ? null : podReader.foresee(next);
  }

  private void putNode(NodeSpec spec) {
    events.accept(new Event.PutNode(spec));
    int known = resourceNames.countOffered();
    resourceNames.offer(spec.allocatable().amounts().keySet()).forEach(this::put);
    areBlueprintsStale |= resourceNames.countOffered() > known;
  }

  /** Objects that the engine never hears of, but that change what nodes, pods and groups mean. */
  private void describeContext(HasMetadata object, boolean exists) {
    String name = object.getMetadata().getName();
    switch (object) {
      case PriorityClass priorityClass ->
          groups.describePriorityClass(name, exists ? priorityClass : null);
      case Namespace namespace -> {
        if (terms.describeNamespace(name, exists ? Metadata.labels(namespace) : null)) {
          pods.namespaceChanged();
          areBlueprintsStale = true;
        }
      }
      case StorageClass storageClass -> {
        storage.classes.compute(name, (_, _) -> exists ? storageClass : null);
        pods.storageClassChanged();
      }
      case PersistentVolumeClaim claim -> {
        Storage.ClaimRef ref = new Storage.ClaimRef(claim.getMetadata().getNamespace(), name);
        storage.claims.compute(ref, (_, _) -> exists ? claim : null);
        pods.claimChanged(ref);
      }
      case DeviceClass _, ResourceSlice _, ResourceClaimTemplate _, ResourceClaim _ ->
          deviceClaims.describe(object, exists);
      case PersistentVolume volume -> {
        storage.volumes.compute(name, (_, _) -> exists ? volume : null);
        ObjectReference claim = volume.getSpec().getClaimRef();
        if (claim != null) {
          pods.claimChanged(new Storage.ClaimRef(claim.getNamespace(), claim.getName()));
        }
      }
      default ->
          throw new IllegalArgumentException("the scheduler has no use for a " + object.getKind());
    }
  }
}
