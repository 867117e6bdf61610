package io.merapi.policy.job;

import java.util.List;
import java.util.Optional;

/** A pod that is yet to be created. */
public interface PodDraft {
  JobView.Task task();

  /** Within the task, from 0. */
  int index();

  List<ContainerDraft> containers();

  /** The init containers too. */
  List<ContainerDraft> allContainers();

  Optional<String> annotation(String name);

  void annotate(String name, String value);

  void setHost(String hostname, String subdomain);

  /** Shows every container a file for each key. The files follow changes. */
  void mountConfigMap(String name, String path);

  /** Shows every container these keys as files, in a folder that only root may write to. */
  void mountSecret(String name, List<String> keys, String path, int fileMode);

  /**
   * Adds it last, unless there is one of that name. It asks for the CPU and memory of the first
   * container, so that the pod keeps its size and its quality of service.
   */
  void addInitContainer(String name, String image, List<String> command);
}
