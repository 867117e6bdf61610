package io.merapi.controllers.plugin.builtin;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.ContainerDraft;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;
import java.util.List;

/** Sets the variables that {@code torch.distributed} reads. */
final class PyTorchPlugin implements JobPlugin {
  /**
   * Takes the host, the port and the seconds as arguments, so that they are never code. Some builds
   * of BusyBox have no {@code nc -z}, and an image with Bash may have no {@code nc}.
   */
  private static final String WAIT =
      """
      start=$(date +%s)
      until nc -z -w 2 "$1" "$2" || nc -w 2 "$1" "$2" -e true || (: >"/dev/tcp/$1/$2"); do
        if [ $(($(date +%s) - start)) -ge "$3" ]; then
          echo "$1 did not open port $2 within $3 s"
          exit 1
        fi
        sleep 2
      done 2>/dev/null
      """;

  @Override
  public String name() {
    return "pytorch";
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    Ranks ranks = Ranks.of(arguments);
    int port = arguments.port("port", 23_456);
    boolean waits = arguments.flag("wait-master-enabled", false);
    int seconds = arguments.number("wait-master-timeout", 300, 0, Integer.MAX_VALUE);
    String image = arguments.text("wait-master-image").orElse("busybox:1.36.1");
    if (!image.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException("--wait-master-image must be the name of an image");
    }
    if (ranks.master().isEmpty()) {
      arguments.warn(
          "the job has no master task, so the plugin does nothing; name one with --master");
      return Plan.NOTHING;
    }
    String master = ranks.master().get().host(0);
    List<String> wait =
        List.of("sh", "-c", WAIT, "sh", master, Integer.toString(port), Integer.toString(seconds));
    return Plan.forPods(pod -> {
      for (ContainerDraft container : pod.containers()) {
        container.openPort("pytorchjob-port", port);
        container.setVariable("MASTER_ADDR", master);
        container.setVariable("MASTER_PORT", Integer.toString(port));
        container.setVariable("WORLD_SIZE", Long.toString(ranks.count()));
        ranks.rankOf(pod).ifPresent(rank -> container.setVariable(Ranks.VARIABLE, rank));
      }
      if (waits && ranks.isWorker(pod)) {
        pod.addInitContainer("wait-for-master", image, wait);
      }
    });
  }
}
