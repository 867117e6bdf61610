package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Fault;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.TaskSpec;
import java.util.List;
import java.util.Map;

/**
 * All the installed plugins, as admission and the job controller use them. Jobs come with their
 * defaults applied.
 */
public interface JobPlugins {
  /**
   * What is wrong with {@code spec.plugins}, given the tasks. It calls no API, and works for a job
   * that has no UID yet.
   */
  List<Fault> faults(Job job);

  /** What is accepted but will not work as the job's owner may expect. It calls no API. */
  default List<Fault> warnings(Job job) {
    return List.of();
  }

  /**
   * For a job without faults. It calls no API, and does once the work that the job's pods share.
   */
  Outfitter outfitter(Job job);

  /**
   * Creates the objects that the pods need and that are missing, and updates those that depend on
   * the replicas. Keys that exist are kept. A failure throws, with a message for the job's owner.
   *
   * @return the entries for {@code status.controlledResources}, whose keys start with {@code
   *     plugin-}
   */
  Map<String, String> provide(Job job);

  /** Deletes whatever {@link #provide} made for this job and is still there. */
  void withdraw(Job job);

  /** Adds the plugins' part to a pod that is otherwise complete. */
  @FunctionalInterface
  interface Outfitter {
    void outfit(Pod pod, TaskSpec task, int index);
  }
}
