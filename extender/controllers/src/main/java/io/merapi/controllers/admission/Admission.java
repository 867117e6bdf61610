package io.merapi.controllers.admission;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Fault;
import io.merapi.api.Lane;
import io.merapi.api.SchedulerNames;
import io.merapi.api.batch.Job;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.http.Routes;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the webhooks, at Volcano's paths. They answer from caches of their own, and call no API. */
public final class Admission {
  // The API server takes objects of 3 MiB, and a review may hold two.
  private static final int MAX_BODY_BYTES = 8 << 20;

  private final Routes routes = new Routes();

  /**
   * What the flags decide.
   *
   * @param usualLane for the pods that name the extender lane
   * @param configMap {@code NAMESPACE/NAME} of the admission configuration
   * @param jobPlugins null to serve no kind of workload
   * @param hub null but in a hub
   */
  public record Settings(
      SchedulerNames schedulerNames,
      Lane usualLane,
      VgpuResources vgpu,
      QueueSafeguards queues,
      @Nullable String configMap,
      @Nullable JobPlugins jobPlugins,
      @Nullable HubRules hub) {}

  private Admission() {}

  /**
   * Returns once the caches are full. They are small, so admission can serve long before the
   * extender has read a large cluster's pods.
   */
  public static Routes start(
      KubernetesClient client,
      EventRecorder events,
      Settings settings,
      Function<HyperNode, List<Fault>> hyperNodeFaults) {
    Watches watches = new Watches(client);
    Watch<Queue> queues = watches.of(Queue.class);
    Watch<Namespace> namespaces = watches.of(Namespace.class);
    LiveResourceGroups resourceGroups = new LiveResourceGroups(events);
    if (settings.configMap() != null) {
      resourceGroups.follow(watches, settings.configMap());
    }
    watches.start();

    QueueTree tree = new QueueTree(queues::get, queues::list);
    SubmissionRules submission = new SubmissionRules(tree);
    LaneChoice lanes =
        new LaneChoice(
            settings.schedulerNames(),
            settings.usualLane(),
            tree,
            namespaces::get,
            new GroupQueues(client, queues)::of);
    PodWebhook pods = new PodWebhook(lanes, settings.vgpu(), resourceGroups::groups);
    PodGroupWebhook podGroups = new PodGroupWebhook(submission, namespaces::get, Patience.BRIEF);
    Admission admission = new Admission();
    admission.mutate("pods", pods::mutate);
    admission.validate("pods", request -> BudgetRules.check(request.subject()));
    admission.mutate("podgroups", podGroups::mutate);
    admission.validate("podgroups", podGroups::validate);
    admission.mutate("queues", QueueWebhook::mutate);
    admission.validate(
        "queues", new QueueWebhook(tree, settings.queues(), Patience.BRIEF)::validate);
    admission.validate(
        "hypernodes",
        request -> request.newFindings(HyperNode.class, hyperNodeFaults.andThen(Findings::of)));
    JobPlugins plugins = settings.jobPlugins();
    if (plugins != null) {
      Function<Job, Findings> pluginRules = job -> ask(plugins, job);
      String schedulerName = settings.schedulerNames().extender().getFirst();
      JobWebhook jobs = new JobWebhook(schedulerName, pluginRules, submission, Patience.BRIEF);
      admission.mutate("jobs", jobs::mutate);
      admission.validate("jobs", jobs::validate);
      RecipeWebhook recipes = new RecipeWebhook(pluginRules, submission, namespaces::get);
      admission.validate("cronjobs", recipes::validateCronJob);
      admission.validate("jobtemplates", recipes::validateJobTemplate);
      admission.validate("jobflows", recipes::validateJobFlow);
      if (settings.hub() != null) {
        HubWebhook hub =
            new HubWebhook(settings.hub(), schedulerName, pluginRules, submission, Patience.BRIEF);
        admission.validate("hyperjobs", hub::validateHyperJob);
        admission.mutate("resourcebindings", hub::suspendBinding);
      }
    }
    return admission.routes;
  }

  /** A plugin that hangs is a fault, and is not waited for a second time. */
  private static Findings ask(JobPlugins plugins, Job job) {
    Findings findings = Findings.of(plugins.faults(job));
    if (findings.faults().isEmpty()) {
      plugins.warnings(job).forEach(warning -> findings.warn(warning.path(), warning.message()));
    }
    return findings;
  }

  private void mutate(String plural, BiConsumer<Request, Patch> rules) {
    routes.post(
        "/" + plural + "/mutate",
        Review.class,
        MAX_BODY_BYTES,
        (review, _) -> review.mutate(rules));
  }

  private void validate(String plural, Function<Request, Findings> rules) {
    routes.post(
        "/" + plural + "/validate",
        Review.class,
        MAX_BODY_BYTES,
        (review, _) -> review.validate(rules));
  }
}
