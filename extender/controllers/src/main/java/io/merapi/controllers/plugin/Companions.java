package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.schema.Absent;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.policy.job.Companion;
import java.util.Optional;

/** Creates, updates and deletes the objects that plugins ask for, and touches no other owner's. */
final class Companions {
  private final KubernetesClient client;

  Companions(KubernetesClient client) {
    this.client = client;
  }

  void provide(Companion companion, Job job) {
    try {
      Optional<HasMetadata> found = find(companion, job);
      if (found.isEmpty()) {
        client.resource(Manifests.of(companion, job)).create();
        return;
      }
      if (StandIns.serves(found.get(), companion, job)) {
        return;
      }
      requireUsable(found.get(), companion, job);
      if (companion instanceof Companion.ConfigMap(_, var data)
          && found.get() instanceof ConfigMap map) {
        MergePatch<ConfigMap> patch =
            MergePatch.of(map).change(Absent.asEmpty(map.getData()), data, "data");
        if (!patch.isEmpty()) {
          patch.apply(client);
        }
      }
    } catch (KubernetesClientException | IllegalArgumentException failure) {
      if (isForeignSecret(failure)) {
        throw foreign(companion);
      }
      throw new PluginException(
          "cannot provide " + title(companion) + ": " + Failures.describe(failure));
    }
  }

  void withdraw(Companion companion, Job job) {
    try {
      find(companion, job)
          .filter(object -> owns(job, object))
          .ifPresent(object ->
              client.raw(
                  address(companion, job),
                  "DELETE",
                  new DeleteOptionsBuilder()
                      .withNewPreconditions(null, object.getMetadata().getUid())
                      .build()));
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure) && !isForeignSecret(failure)) {
        throw new PluginException(
            "cannot delete " + title(companion) + ": " + Failures.describe(failure));
      }
    }
  }

  private Optional<HasMetadata> find(Companion companion, Job job) {
    if (companion instanceof Companion.Secret) {
      return findSecret(address(companion, job));
    }
    return Optional.ofNullable(
        client
            .resources(Manifests.kindOf(companion))
            .inNamespace(job.getMetadata().getNamespace())
            .withName(companion.name())
            .get());
  }

  /**
   * A right to get Secrets would cover them all, whereas the chart's admission policy confines
   * deletes to those of Jobs. The dry run of a foreground delete answers with the object.
   */
  private Optional<HasMetadata> findSecret(String address) {
    try {
      return Optional.ofNullable(
              client.raw(address + "?dryRun=All&propagationPolicy=Foreground", "DELETE", null))
          .map(json -> {
            Secret secret = client.getKubernetesSerialization().unmarshal(json, Secret.class);
            // The dry run's own mark.
            secret.getMetadata().setDeletionTimestamp(null);
            return secret;
          });
    } catch (KubernetesClientException failure) {
      if (Failures.isGone(failure)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** The words are those of the chart's admission policy. */
  private static boolean isForeignSecret(RuntimeException failure) {
    return Failures.describe(failure).contains("does not belong to a Job");
  }

  private static void requireUsable(HasMetadata object, Companion companion, Job job) {
    if (!owns(job, object)) {
      boolean isLeftOver =
          Job.ownerOf(object)
              .map(OwnerReference::getName)
              .filter(job.getMetadata().getName()::equals)
              .isPresent();
      throw isLeftOver
          ? new PluginException(
              title(companion)
                  + " was left by a deleted job of the same name, and is yet to be collected")
          : foreign(companion);
    }
    if (object.isMarkedForDeletion()) {
      throw new PluginException(
          title(companion) + " is being deleted, and is made anew once it is gone");
    }
  }

  private static PluginException foreign(Companion companion) {
    return new PluginException(
        title(companion)
            + " exists and does not belong to this job; delete it, or give the job another name");
  }

  private static boolean owns(Job job, HasMetadata object) {
    return Job.ownerOf(object)
        .filter(owner -> owner.getUid().equals(job.getMetadata().getUid()))
        .isPresent();
  }

  private static String address(Companion companion, Job job) {
    Class<?> kind = Manifests.kindOf(companion);
    String version = HasMetadata.getApiVersion(kind);
    return "/%s/%s/namespaces/%s/%s/%s"
        .formatted(
            version.contains("/") ? "apis" : "api",
            version,
            job.getMetadata().getNamespace(),
            HasMetadata.getPlural(kind),
            companion.name());
  }

  private static String title(Companion companion) {
    return HasMetadata.getKind(Manifests.kindOf(companion)) + " " + companion.name();
  }
}
