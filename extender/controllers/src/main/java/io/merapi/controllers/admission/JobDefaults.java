package io.merapi.controllers.admission;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Volcano's defaults for a job. */
public final class JobDefaults {
  private static final String VOLCANO = "volcano";
  private static final List<String> NEED_HOST_NAMES =
      List.of("mpi", "pytorch", "tensorflow", "ray");

  private JobDefaults() {}

  /** With {@code volcano} for the scheduler. */
  public static Job applied(Job job) {
    return applied(job, VOLCANO);
  }

  /** A copy that shares its metadata and status with the original. */
  public static Job applied(Job job, String schedulerName) {
    JobSpec spec = job.getSpec();
    Job copy = new Job();
    copy.setMetadata(job.getMetadata());
    copy.setStatus(job.getStatus());
    copy.setSpec(
        new JobSpec(
            orElse(spec.schedulerName(), schedulerName),
            orElse(spec.queue(), Queue.DEFAULT),
            spec.minAvailable() == 0
                ? Math.clamp(spec.sumOfTaskMinimums(), 0, Integer.MAX_VALUE)
                : spec.minAvailable(),
            spec.minSuccess(),
            retries(spec.maxRetry()),
            spec.priorityClassName(),
            spec.ttlSecondsAfterFinished(),
            spec.runningEstimate(),
            withImplied(spec.plugins()),
            spec.networkTopology(),
            spec.volumes(),
            spec.policies(),
            IntStream.range(0, spec.tasks().size())
                .mapToObj(index -> applied(spec.tasks().get(index), index))
                .toList()));
    return copy;
  }

  private static TaskSpec applied(TaskSpec task, int index) {
    return new TaskSpec(
        orElse(task.name(), "default" + index),
        task.replicas(),
        task.minimum(),
        retries(task.maxRetry()),
        task.template() == null ? null : applied(task.template()),
        task.policies(),
        task.topologyPolicy(),
        task.dependsOn(),
        task.partitionPolicy());
  }

  private static ObjectNode applied(ObjectNode template) {
    ObjectNode copy = template.deepCopy();
    dropNullFields(copy);
    Field spec = Field.of("", copy).at("spec");
    if (spec.at("hostNetwork").text().equals("true") && spec.at("dnsPolicy").text().isEmpty()) {
      // The pod would otherwise not find its peers by name.
      copy.withObjectProperty("spec").put("dnsPolicy", "ClusterFirstWithHostNet");
    }
    return copy;
  }

  /** Under Volcano's schema the API server does this, so charts may leave a value blank. */
  private static void dropNullFields(JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.removeNulls();
    }
    json.forEach(JobDefaults::dropNullFields);
  }

  private static Map<String, List<String>> withImplied(Map<String, List<String>> plugins) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    plugins.forEach((name, arguments) -> all.put(name, Absent.asEmpty(arguments)));
    if (NEED_HOST_NAMES.stream().anyMatch(plugins::containsKey)) {
      all.putIfAbsent("svc", List.of());
    }
    if (plugins.containsKey("mpi")) {
      all.putIfAbsent("ssh", List.of());
    }
    return all;
  }

  private static int retries(int given) {
    return given == 0 ? JobSpec.DEFAULT_MAX_RETRY : given;
  }

  private static String orElse(@Nullable String given, String otherwise) {
    return given == null || given.isEmpty() ? otherwise : given;
  }
}
