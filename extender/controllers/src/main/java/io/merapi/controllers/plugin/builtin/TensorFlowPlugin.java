package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Describes the cluster to TensorFlow. */
final class TensorFlowPlugin implements JobPlugin {
  private static final String VARIABLE = "TF_CONFIG";
  private static final List<String> ROLES = List.of("ps", "worker", "chief", "evaluator");

  @Override
  public String name() {
    return "tensorflow";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    int port = arguments.port("port", 2222);
    Map<Task, String> roles = new LinkedHashMap<>();
    ROLES.forEach(role -> arguments.task(role).ifPresent(task -> roles.putIfAbsent(task, role)));
    if (job.tasks().size() == 1 && job.tasks().getFirst().replicas() == 1) {
      return Plan.NOTHING;
    }
    Map<String, List<String>> cluster = new LinkedHashMap<>();
    roles.forEach((task, role) -> {
      if (task.replicas() > 0) {
        cluster.put(role, addresses(task, port));
      }
    });
    return Plan.forPods(pod -> {
      Member member = new Member(roles.getOrDefault(pod.task(), pod.task().name()), pod.index());
      String json = JsonMapper.shared().writeValueAsString(new Configuration(cluster, member));
      pod.containers().forEach(container -> container.setVariable(VARIABLE, json));
    });
  }

  private static List<String> addresses(Task task, int port) {
    Stream<String> addresses =
        IntStream.range(0, task.replicas()).mapToObj(index -> task.host(index) + ":" + port);
    return HostLists.forVariable(VARIABLE, addresses)
        .map(list -> List.of(list.split(",")))
        .orElseThrow(() ->
            new IllegalArgumentException(
                "task "
                    + task.name()
                    + " has more hosts than "
                    + VARIABLE
                    + " can hold in 128 KiB"));
  }

  record Configuration(Map<String, List<String>> cluster, Member task) {}

  record Member(String type, int index) {}
}
