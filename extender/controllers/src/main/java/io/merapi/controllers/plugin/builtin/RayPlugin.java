package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.JobView.Task;
import io.merapi.policy.job.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts a Ray cluster, and gives its head a Service. */
final class RayPlugin implements JobPlugin {

  @Override
  public String name() {
    return "ray";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    int port = arguments.port("port", 6379);
    int dashboardPort = arguments.port("dashboardPort", 8265);
    int clientPort = arguments.port("clientPort", 10_001);
    Task head =
        arguments
            .task("head")
            .orElseThrow(() ->
                new IllegalArgumentException("the job has no head task; name one with --head"));
    if (Stream.of(port, dashboardPort, clientPort).distinct().count() < 3) {
      throw new IllegalArgumentException("--port, --dashboardPort and --clientPort must differ");
    }
    Optional<Task> worker = arguments.task("worker");
    String headContainer = container("head", Optional.of(head), arguments);
    String workerContainer = container("worker", worker, arguments);
    Map<String, Integer> ports = new LinkedHashMap<>();
    ports.put("gcs", port);
    ports.put("dashboard", dashboardPort);
    ports.put("client-server", clientPort);
    String startHead =
        "ray start --head --block --dashboard-host=0.0.0.0 --port=%s --dashboard-port=%s --ray-client-server-port=%s"
            .formatted(port, dashboardPort, clientPort);
    String startWorker = "ray start --block --address=" + head.host(0) + ":" + port;
    return new Plan(
        List.of(new Companion.Service(job.name() + "-head-svc", head.name(), ports)),
        pod -> {
          // Through a shell, which keeps the template's args from Ray.
          for (ContainerDraft container : pod.containers()) {
            if (pod.task().equals(head) && container.name().equals(headContainer)) {
              ports.forEach(container::openPort);
              container.setCommand(List.of("sh", "-c", startHead));
            } else if (worker.equals(Optional.of(pod.task()))
                && container.name().equals(workerContainer)) {
              container.setCommand(List.of("sh", "-c", startWorker));
            }
          }
        });
  }

  private static String container(String role, Optional<Task> task, Arguments arguments) {
    String name = arguments.text(role + "Container").orElse(role);
    task.filter(each -> !each.containers().contains(name))
        .ifPresent(each ->
            arguments.warn(
                "Ray is not started in task %s; name one of its containers with --%sContainer"
                    .formatted(each.name(), role)));
    return name;
  }
}
