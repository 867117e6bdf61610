package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobView.Task;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Joins host names, and stops early where a job has more than could be used. */
final class HostLists {
  private HostLists() {}

  static Optional<String> joined(Stream<String> hosts, String separator, int longest) {
    StringJoiner list = new StringJoiner(separator);
    return hosts.allMatch(host -> list.add(host).length() <= longest)
        ? Optional.of(list.toString())
        : Optional.empty();
  }

  /** With commas, if the variable can hold them. */
  static Optional<String> forVariable(String variable, Stream<String> hosts) {
    return joined(hosts, ",", ContainerDraft.LONGEST_VARIABLE - variable.length());
  }

  /** The key of a task's host file in the ConfigMap of {@code svc}. */
  static String file(Task task) {
    return task.name().replace('-', '_') + ".host";
  }

  static String leftOut(String variable, Task task) {
    return "%s is left out, since the job has too many hosts for it; read %s/%s"
        .formatted(variable, SvcPlugin.FOLDER, file(task));
  }
}
