package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives the pods names in DNS, and the lists of those names. */
final class SvcPlugin implements JobPlugin {
  static final String FOLDER = "/etc/volcano";

  private static final int LARGEST_CONFIG_MAP = 1024 * 1024;

  @Override
  public String name() {
    return "svc";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    boolean publishes = arguments.flag("publish-not-ready-addresses", false);
    boolean isolates = !arguments.flag("disable-network-policy", false);
    boolean injects = arguments.flag("inject-hosts-env", true);
    String configMap = job.name() + "-svc";
    List<Companion> companions = new ArrayList<>();
    companions.add(new Companion.ConfigMap(configMap, lists(job, injects, arguments)));
    companions.add(new Companion.HeadlessService(job.name(), publishes));
    if (isolates) {
      companions.add(new Companion.NetworkPolicy(job.name()));
    }
    List<String> variables =
        injects
            ? job.tasks().stream()
                .flatMap(task -> Stream.of(variable(task, "HOSTS"), variable(task, "NUM")))
                .toList()
            : List.of();
    return new Plan(
        companions,
        pod -> {
          pod.setHost(pod.task().hostname(pod.index()), pod.task().subdomain());
          pod.mountConfigMap(configMap, FOLDER);
          for (ContainerDraft container : pod.allContainers()) {
            variables.forEach(variable -> container.setVariableFrom(variable, configMap, variable));
          }
        });
  }

  /** The host files come first. The lists with commas, which repeat them, get what room is left. */
  private static Map<String, String> lists(JobView job, boolean injects, Arguments arguments) {
    Map<String, String> data = new HashMap<>();
    int room = LARGEST_CONFIG_MAP;
    for (Task task : job.tasks()) {
      String file =
          HostLists.joined(task.hosts(), "\n", room)
              .orElseThrow(() ->
                  new IllegalArgumentException(
                      "the host files would exceed the 1 MiB of a ConfigMap; shorten the names of the job and its tasks, or split the job"));
      String count = Long.toString(file.lines().count());
      data.put(HostLists.file(task), file);
      data.put(variable(task, "NUM"), count);
      room -= file.length() + count.length();
    }
    for (Task task : job.tasks()) {
      String variable = variable(task, "HOSTS");
      // A key that is too long for its variable would keep every container from starting.
      int longest =
          injects ? Math.min(room, ContainerDraft.LONGEST_VARIABLE - variable.length()) : room;
      Optional<String> list = HostLists.joined(task.hosts(), ",", longest);
      list.ifPresentOrElse(
          text -> data.put(variable, text),
          () -> arguments.warn(HostLists.leftOut(variable, task)));
      room -= list.orElse("").length();
    }
    return data;
  }

  private static String variable(Task task, String suffix) {
    return "VC_" + task.name().replace('-', '_').toUpperCase(Locale.ROOT) + "_" + suffix;
  }
}
