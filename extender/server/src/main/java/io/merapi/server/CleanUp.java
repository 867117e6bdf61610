package io.merapi.server;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.hub.Dispatch;
import io.merapi.kube.Clients;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.StartupException;
import io.merapi.kube.Watch;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the chart runs once it has been uninstalled. It deletes nothing. */
@Command(
    name = "clean-up",
    description =
        "After Merapi has been removed, takes its gates and finalizers off pods, Jobs and Dispatches.",
    mixinStandardHelpOptions = true,
    sortOptions = false)
final class CleanUp implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(CleanUp.class);
  private static final String OUR_FINALIZERS = "merapi.io/";
  private static final long PAGE_SIZE = 500;
  private static final int MOST_PASSES = 5;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The cluster. Default: KUBECONFIG, ~/.kube/config or the pod's own account.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--release",
      paramLabel = "NAME",
      description = "The chart's release, which must be gone. Default: ${DEFAULT-VALUE}.")
  private String release = "volcano";

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description = "Ungate the pods with this schedulerName. Repeatable. Default: volcano.")
  private Set<String> schedulerNames = new LinkedHashSet<>(Set.of("volcano"));

  /** Passes repeat until one finds nothing, since objects change and the extender may be ending. */
  @Override
  public Integer call() {
    try (KubernetesClient client = Clients.connect(kubeconfig)) {
      requireUninstalled(client);
      for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (sweep(client, Pod.class) + sweep(client, Job.class) + sweep(client, Dispatch.class)
            == 0) {
          LOG.info("No pod, Job or Dispatch has a gate or finalizer of Merapi's");
          return 0;
        }
      }
      throw new StartupException("gates or finalizers are left, or keep coming back");
    } catch (KubernetesClientException failure) {
      throw new StartupException("cannot read the cluster", failure);
    }
  }

  /** {@code helm template} prints the hook too, so it may get applied along with the rest. */
  private void requireUninstalled(KubernetesClient client) {
    String name = release + "-webhook";
    var webhooks = client.admissionRegistration().v1().mutatingWebhookConfigurations();
    if (webhooks.withName(name).get() != null) {
      throw new StartupException(
          "Merapi is still installed, as MutatingWebhookConfiguration " + name + " exists");
    }
  }

  /** Returns how many objects had something of ours. */
  private <T extends HasMetadata> int sweep(KubernetesClient client, Class<T> kind) {
    int found = 0;
    String next = null;
    do {
      KubernetesResourceList<T> page;
      try {
        var options = new ListOptionsBuilder().withLimit(PAGE_SIZE).withContinue(next).build();
        page = client.resources(kind).inAnyNamespace().list(options);
      } catch (KubernetesClientException failure) {
        if (Failures.isGone(failure)) {
          return 0; // A cluster need not have the CRD.
        }
        throw failure;
      }
      for (T object : page.getItems()) {
        found += release(client, object) ? 1 : 0;
      }
      next = page.getMetadata().getContinue();
    } while (!Objects.requireNonNullElse(next, "").isEmpty());
    return found;
  }

  private boolean release(KubernetesClient client, HasMetadata object) {
    MergePatch<HasMetadata> patch = removalFrom(object);
    if (patch.isEmpty()) {
      return false;
    }
    try {
      patch.ifUnchanged().apply(client);
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure) && !Failures.isConflict(failure)) {
        LOG.warn(
            "Cannot release {} {}: {}",
            object.getKind(),
            Watch.key(object),
            Failures.describe(failure));
      }
    }
    return true;
  }

  private MergePatch<HasMetadata> removalFrom(HasMetadata object) {
    MergePatch<HasMetadata> patch = MergePatch.of(object);
    List<String> finalizers = object.getFinalizers();
    patch.change(
        finalizers,
        finalizers.stream().filter(name -> !name.startsWith(OUR_FINALIZERS)).toList(),
        "metadata",
        "finalizers");
    if (object instanceof Pod pod
        && schedulerNames.contains(SchedulerNames.of(pod))
        && PodMessages.hasOurGate(pod)) {
      patch.set(PodMessages.gatesOfOthers(pod), "spec", "schedulingGates");
    }
    return patch;
  }
}
