package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Requests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries out steps against the API server. */
final class Performer {
  private final Facilities facilities;
  private final KubernetesClient client;
  private final JobPlugins plugins;
  private final PodWriter pods;
  private final JobMetrics metrics;

  Performer(Facilities facilities, JobPlugins plugins, PodWriter pods, JobMetrics metrics) {
    this.facilities = facilities;
    this.plugins = plugins;
    this.pods = pods;
    this.metrics = metrics;
    client = facilities.client();
  }

  /** A failure to build becomes the job's setback. Any other is thrown. */
  void perform(Step step, JobMemory memory) {
    writeStatus(memory, step.status());
    for (Note event : step.events()) {
      if (event.warning()) {
        facilities.events().warning(memory.job(), event.reason(), event.message());
      } else {
        facilities.events().normal(memory.job(), event.reason(), event.message());
      }
    }
    List<RuntimeException> failures = new ArrayList<>();
    for (Effect effect : step.clearing()) {
      try {
        apply(effect, memory);
      } catch (RuntimeException failure) {
        failures.add(failure);
      }
    }
    build(step.building(), memory);
    if (!failures.isEmpty()) {
      RuntimeException failure = failures.getFirst();
      if (!Failures.isConflict(failure) && memory.isNewComplaint(Failures.describe(failure))) {
        facilities.events().warning(memory.job(), "FailedCleanUp", Failures.describe(failure));
      }
      throw failure;
    }
  }

  private void build(List<Effect> effects, JobMemory memory) {
    if (!effects.isEmpty() && memory.nextAttempt().isAfter(facilities.clock().instant())) {
      return;
    }
    for (Effect effect : effects) {
      try {
        apply(effect, memory);
      } catch (RuntimeException failure) {
        if (Failures.isConflict(failure)
            && !Failures.describe(failure).contains("already exists")) {
          throw failure;
        }
        memory.noteSetback(
            Note.warning(reasonOf(effect), Failures.describe(failure)),
            facilities.clock().instant());
        return;
      }
    }
    memory.noteSuccess();
  }

  private static String reasonOf(Effect effect) {
    return switch (effect) {
      case Effect.CreateClaim _, Effect.NameClaims _ -> Claims.ERROR;
      case Effect.CreateGroup _, Effect.UpdateGroup _ -> "PodGroupError";
      case Effect.Provide _ -> "PluginError";
      default -> Note.FAILED_CREATE;
    };
  }

  private void apply(Effect effect, JobMemory memory) {
    Job job = memory.defaulted();
    switch (effect) {
      case Effect.Tend(var cares) -> pods.tend(job, cares);
      case Effect.CreatePods(var slots, String group) ->
          pods.create(
              JobKey.of(job),
              slots,
              new PodFactory(job, group, plugins.outfitter(job)),
              () -> metrics.countPod(job, facilities.clock().instant()));
      case Effect.CreateGroup(PodGroup group) -> createIfAbsent(group);
      case Effect.UpdateGroup(PodGroup group, PodGroup wanted) ->
          JobGroup.patch(group, wanted).apply(client);
      case Effect.CreateClaim(PersistentVolumeClaim claim) -> createIfAbsent(claim);
      case Effect.NameClaims(var volumes) ->
          memory.see(
              MergePatch.of(memory.job())
                  .set(volumes, "spec", "volumes")
                  .ifUnchanged()
                  .apply(client));
      case Effect.Provide() -> {
        Map<String, String> entries = new HashMap<>(plugins.provide(job));
        entries.put(Ledger.PROVIDED, String.valueOf(job.getMetadata().getGeneration()));
        recordPlugins(memory, entries);
      }
      case Effect.Withdraw() -> {
        plugins.withdraw(job);
        recordPlugins(memory, Map.of());
      }
      case Effect.Delete(Job _) -> delete(memory.job());
      case Effect.Delete(HasMetadata object) -> delete(object);
    }
  }

  private void writeStatus(JobMemory memory, JobStatus status) {
    JobStatus before = memory.job().getStatus();
    if (!status.equals(before)
        && memory.mayWrite(facilities.clock().instant(), differsOnlyInFigures(before, status))) {
      commit(memory, MergePatch.of(memory.job()).change(before, status, "status"));
    }
  }

  /** In a busy cluster, the figures in the reason of every waiting job change all the time. */
  private static boolean differsOnlyInFigures(JobStatus before, JobStatus after) {
    return Note.GROUP_PENDING.equals(after.state().reason())
        && before
            .withMessage(withoutFigures(before))
            .equals(after.withMessage(withoutFigures(after)));
  }

  private static String withoutFigures(JobStatus status) {
    return String.valueOf(status.state().message()).replaceAll("\\d+", "");
  }

  private void recordPlugins(JobMemory memory, Map<String, String> entries) {
    Map<String, String> before = memory.job().getStatus().controlledResources();
    Map<String, String> after = new HashMap<>(before);
    after.keySet().removeIf(Ledger::isOfPlugins);
    after.putAll(entries);
    commit(
        memory, MergePatch.of(memory.job()).change(before, after, "status", "controlledResources"));
  }

  /** The precondition is what keeps a stale cache from deciding anything twice. */
  private void commit(JobMemory memory, MergePatch<Job> patch) {
    if (!patch.isEmpty()) {
      memory.see(patch.ifUnchanged().applyToStatus(client));
    }
  }

  private void createIfAbsent(HasMetadata object) {
    try {
      Requests.create(client, object);
    } catch (KubernetesClientException failure) {
      if (!Failures.isConflict(failure)) {
        throw failure;
      }
    }
  }

  private void delete(HasMetadata object) {
    if (!object.isMarkedForDeletion()) {
      client.resource(object).lockResourceVersion().delete();
    }
  }
}
