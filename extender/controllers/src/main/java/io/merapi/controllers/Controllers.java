package io.merapi.controllers;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.SchedulerNames;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.job.Strays;
import io.merapi.controllers.owner.LeftoverJobs;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.controllers.podgroup.AutomaticPodGroups;
import io.merapi.controllers.podgroup.GroupNameAnnotator;
import io.merapi.controllers.queue.BuiltInQueues;
import io.merapi.controllers.queue.QueueController;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Watches;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All the controllers. Construct this before {@link Watches#start}, and {@link #start} it after,
 * since an object that is missing from a half-filled cache would be taken for deleted.
 */
public final class Controllers implements AutoCloseable {
  private final BuiltInQueues queues;
  private final QueueController queueController;
  private final AutomaticPodGroups podGroups;
  private final GroupNameAnnotator annotator;

  private final List<Controller> workloads;

  /** With null for {@code jobPlugins}, Jobs, CronJobs and JobFlows are left alone. */
  public Controllers(
      Facilities facilities, SchedulerNames schedulerNames, @Nullable JobPlugins jobPlugins) {
    KubernetesClient client = facilities.client();
    Watches watches = facilities.watches();
    EventRecorder events = facilities.events();
    workloads =
        jobPlugins == null
            ? List.of(Strays.ofAllJobs(facilities), LeftoverJobs.of(facilities))
            : WorkloadControllers.of(facilities, jobPlugins, schedulerNames.extender().getFirst());
    Predicate<Pod> needsGroup = pod -> schedulerNames.includes(pod) && !schedulerNames.isLone(pod);
    queues = new BuiltInQueues(client, watches);
    queueController = new QueueController(client, watches, events);
    podGroups = new AutomaticPodGroups(client, watches, events, needsGroup);
    annotator = new GroupNameAnnotator(client, watches, needsGroup);
  }

  public QueueController queueController() {
    return queueController;
  }

  public void start() {
    queues.start();
    queueController.start();
    podGroups.start();
    annotator.start();
    workloads.forEach(Controller::start);
  }

  @Override
  public void close() {
    queues.close();
    queueController.close();
    podGroups.close();
    annotator.close();
    workloads.forEach(Controller::close);
  }
}
