package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.bus.Command;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.controllers.admission.JobDefaults;
import io.merapi.controllers.base.Times;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One job among stand-ins for the API server, the scheduler and the kubelets. */
final class World {
  static final KubernetesSerialization JSON = new KubernetesSerialization();

  private static final long GRACE_SECONDS = 30;
  private static final String TEMPLATE =
      "{spec: {containers: [{name: main, image: none, resources: {limits: {cpu: 1}}}]}}";

  final Map<String, Pod> pods = new TreeMap<>();
  final List<String> created = new ArrayList<>();
  final List<JobPhase> phases = new ArrayList<>();
  final List<Note> events = new ArrayList<>();
  final Set<String> claims = new HashSet<>();
  final List<Fault> faults = new ArrayList<>();
  final Deque<Command> commands = new ArrayDeque<>();
  Job job;
  @Nullable PodGroup group;
  int groupsCreated;
  int withdrawals;
  boolean deleted;
  boolean admits = true;
  boolean podsLinger;

  private final int writesBeforeCrash;
  private Instant now = Instant.parse("2027-01-01T00:00:00Z");
  private Optional<Instant> wake = Optional.empty();
  private int serial;

  /** The controller is killed, and loses the rest of its step, after so many writes. */
  World(String spec, int writesBeforeCrash) {
    this.writesBeforeCrash = writesBeforeCrash;
    ObjectNode json = JSON.unmarshal(spec, ObjectNode.class);
    json.path("tasks")
        .forEach(task ->
            ((ObjectNode) task)
                .putIfAbsent(
                    "template",
                    JSON.unmarshal("template: " + TEMPLATE, ObjectNode.class).get("template")));
    job = new Job();
    job.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace("team")
            .withName("job")
            .withUid("uid")
            .withGeneration(1L)
            .withCreationTimestamp(now.toString())
            .build());
    job.setSpec(JSON.convertValue(json, JobSpec.class));
    job = JobDefaults.applied(job);
  }

  JobStatus status() {
    return job.getStatus();
  }

  PodGroupSpec groupSpec() {
    return requireNonNull(group).getSpec();
  }

  /** Settles, runs what is pending, and settles again. */
  World run() {
    settle();
    pods.keySet().stream()
        .filter(name -> phaseOf(name).equals("Pending"))
        .toList()
        .forEach(this::start);
    return settle();
  }

  World start(String pod) {
    return report(pod, "Running", null, 0);
  }

  World end(String pod, int exitCode) {
    return report(pod, exitCode == 0 ? "Succeeded" : "Failed", exitCode, 0);
  }

  World restartInPlace(String pod, int times) {
    return report(pod, "Running", null, times);
  }

  World delete(String name) {
    ObjectMeta metadata = pod(name).getMetadata();
    long grace = phaseOf(name).equals("Running") ? GRACE_SECONDS : 0;
    metadata.setDeletionTimestamp(now.plusSeconds(grace).toString());
    metadata.setDeletionGracePeriodSeconds(grace);
    metadata.setGeneration(metadata.getGeneration() + 1);
    return this;
  }

  World evict(String name, boolean byMerapi) {
    if (byMerapi) {
      pod(name).getMetadata().getAnnotations().put(JobNames.EVICTION_ORDERED, now.toString());
    }
    pod(name)
        .getStatus()
        .getConditions()
        .add(
            new PodConditionBuilder()
                .withType("DisruptionTarget")
                .withReason("EvictionByEvictionAPI")
                .build());
    return delete(name);
  }

  World command(String action) {
    Command command = new Command();
    command.setMetadata(
        new ObjectMetaBuilder().withName("command").withUid("command-" + serial++).build());
    command.setAction(action);
    commands.add(command);
    return this;
  }

  World edit(Consumer<ObjectNode> change) {
    ObjectNode json = JSON.convertValue(job.getSpec(), ObjectNode.class);
    change.accept(json);
    job.setSpec(JSON.convertValue(json, JobSpec.class));
    job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
    return this;
  }

  /** The controller acts only when it has asked to be woken. */
  World pass(int seconds) {
    Instant end = now.plusSeconds(seconds);
    while (wake.filter(time -> !time.isAfter(end)).isPresent()) {
      now = wake.orElseThrow();
      settle();
    }
    now = end;
    return this;
  }

  World setGroupPhase(PodGroupStatus.Phase phase, PodGroupCondition... conditions) {
    requireNonNull(group).setStatus(new PodGroupStatus(phase, 0, 0, 0, List.of(conditions)));
    return this;
  }

  World setUnschedulable(PodGroupStatus.Phase phase, String reason, String message) {
    return setGroupPhase(
        phase,
        JSON.convertValue(
            Map.of("type", "Unschedulable", "status", "True", "reason", reason, "message", message),
            PodGroupCondition.class));
  }

  Pod pod(String name) {
    return requireNonNull(pods.get(name), name);
  }

  /** Steps until there is nothing left to write. */
  World settle() {
    for (int steps = 0; steps < 1000; steps++) {
      List<Runnable> writes = deleted ? List.of() : writesOf(Lifecycle.step(observe()));
      writes.stream().limit(writesBeforeCrash).forEach(Runnable::run);
      boolean admitted = admits && group != null && group.getStatus().phase() == null;
      if (admitted) {
        setGroupPhase(PodGroupStatus.Phase.INQUEUE);
      }
      if (!removeTerminating() && !admitted && writes.isEmpty()) {
        return this;
      }
    }
    throw new AssertionError("the controller never comes to rest: " + status());
  }

  /** Each container obeys its SIGTERM by exiting with zero, the answer most likely to mislead. */
  private boolean removeTerminating() {
    if (podsLinger) {
      return false;
    }
    pods.forEach((name, pod) -> {
      if (pod.isMarkedForDeletion() && phaseOf(name).equals("Running")) {
        end(name, 0);
        pod.getMetadata().setDeletionGracePeriodSeconds(0L);
        pod.getMetadata().setDeletionTimestamp(now.toString());
      }
    });
    return pods.values()
        .removeIf(pod -> pod.isMarkedForDeletion() && pod.getFinalizers().isEmpty());
  }

  private Observation observe() {
    return new Observation(
        job,
        faults,
        faults.isEmpty() ? TaskNeeds.of(job.getSpec(), String::length) : List.of(),
        pods.values().stream().map(pod -> PodIndex.memberOf(pod).orElseThrow()).toList(),
        Slots.NONE,
        group,
        Claims.names(job).stream()
            .filter(name -> !claims.contains(name))
            .collect(Collectors.toSet()),
        commands.peek(),
        null,
        now);
  }

  private List<Runnable> writesOf(Step step) {
    wake = step.wake();
    List<Runnable> writes = new ArrayList<>();
    if (!step.status().equals(status())) {
      writes.add(() -> {
        if (step.status().state().phase() != status().state().phase()) {
          phases.add(step.status().phase());
        }
        job.setStatus(JSON.unmarshal(JSON.asJson(step.status()), JobStatus.class));
        events.addAll(step.events());
      });
    }
    Stream.concat(step.clearing().stream(), step.building().stream())
        .flatMap(this::writesOf)
        .forEach(writes::add);
    return writes;
  }

  private Stream<Runnable> writesOf(Effect effect) {
    return switch (effect) {
      case Effect.Tend(var cares) ->
          cares.entrySet().stream()
              .map(entry -> () -> tend(entry.getKey().slot(), entry.getValue()));
      case Effect.CreatePods(var slots, String name) ->
          slots.stream().map(slot -> () -> create(slot, name));
      case Effect.CreateGroup(PodGroup wanted) ->
          Stream.of(() -> {
            group = wanted;
            wanted.getMetadata().setUid("group-" + groupsCreated++);
          });
      case Effect.UpdateGroup(PodGroup old, PodGroup wanted) ->
          Stream.of(() -> {
            old.setSpec(wanted.getSpec());
            old.getMetadata().setAnnotations(wanted.getMetadata().getAnnotations());
          });
      case Effect.CreateClaim(var claim) ->
          Stream.of(() -> claims.add(claim.getMetadata().getName()));
      case Effect.NameClaims(var volumes) ->
          Stream.of(
              () -> edit(spec -> spec.set("volumes", JSON.convertValue(volumes, JsonNode.class))));
      case Effect.Provide() -> {
        String generation = job.getMetadata().getGeneration().toString();
        yield generation.equals(status().controlledResources().get(Ledger.PROVIDED))
            ? Stream.of()
            : Stream.of(() -> recordProvided(generation));
      }
      case Effect.Withdraw() ->
          Stream.of(() -> {
            withdrawals++;
            recordProvided(null);
          });
      case Effect.Delete(Command command) -> Stream.of(() -> commands.remove(command));
      case Effect.Delete(PodGroup _) -> Stream.of(() -> group = null);
      case Effect.Delete _ -> Stream.of(() -> deleted = true);
    };
  }

  private void recordProvided(@Nullable String generation) {
    ObjectNode json = JSON.convertValue(status(), ObjectNode.class);
    ObjectNode entries = json.withObjectProperty("controlledResources");
    if (generation == null) {
      entries.remove(Ledger.PROVIDED);
    } else {
      entries.put(Ledger.PROVIDED, generation);
    }
    job.setStatus(JSON.convertValue(json, JobStatus.class));
  }

  private void create(Slot slot, String groupName) {
    Pod pod = new PodFactory(job, groupName, (_, _, _) -> {}).podFor(slot);
    pod.getMetadata().setUid("pod-" + serial++);
    pod.getMetadata().setGeneration(1L);
    pod.getMetadata().setCreationTimestamp(Times.format(now));
    pod.setStatus(new PodStatusBuilder().withPhase("Pending").build());
    assertThat(pods.put(nameOf(slot), pod)).as("an earlier pod of %s", slot).isNull();
    created.add(nameOf(slot));
  }

  private void tend(Slot slot, Effect.Care care) {
    Pod pod = pod(nameOf(slot));
    if (care == Effect.Care.EXPIRE) {
      pod.getSpec().setActiveDeadlineSeconds(Member.EXPIRED_DEADLINE_SECONDS);
      end(nameOf(slot), 143);
      return;
    }
    pod.getMetadata()
        .setFinalizers(care == Effect.Care.TRACK ? List.of(JobNames.TRACKING) : List.of());
    if (care == Effect.Care.DELETE) {
      delete(nameOf(slot));
    }
  }

  private World report(String name, String phase, @Nullable Integer exitCode, int restarts) {
    Pod pod = pod(name);
    ContainerStatusBuilder container =
        new ContainerStatusBuilder().withReady(exitCode == null).withRestartCount(restarts);
    if (exitCode != null) {
      container
          .withNewState()
          .withNewTerminated()
          .withExitCode(exitCode)
          .withFinishedAt(Times.format(now))
          .endTerminated()
          .endState();
    }
    pod.getStatus().setPhase(phase);
    pod.getStatus().setObservedGeneration(pod.getMetadata().getGeneration());
    pod.getStatus().setContainerStatuses(List.of(container.build()));
    return this;
  }

  private String phaseOf(String name) {
    return pod(name).getStatus().getPhase();
  }

  private static String nameOf(Slot slot) {
    return slot.task() + slot.index();
  }
}
