package io.merapi.hub.workload;

import io.merapi.api.batch.Job;
import io.merapi.api.training.HyperJob;
import io.merapi.kube.Serialization;

/** Workloads for tests, in the namespace lab. */
public final class Samples {
  public static final String GPU = "nvidia.com/gpu";

  private Samples() {}

  /** One item of a list of tasks, in YAML's flow style. */
  public static String task(String name, int pods, int gpus) {
    return "{name: %s, replicas: %d, template: {spec: {containers: [{name: main, image: trainer, env: [{name: KEY, value: secret}], resources: {limits: {%s: %d}}}]}}}"
        .formatted(name, pods, GPU, gpus);
  }

  /** One item of replicatedJobs, with further fields that end in a comma. */
  public static String replicated(String name, String fields, String... tasks) {
    return "{name: %s, %s templateSpec: {tasks: [%s]}}"
        .formatted(name, fields, String.join(", ", tasks));
  }

  public static HyperJobReading reading(String fields, String... replicatedJobs) {
    String yaml =
        "metadata: {name: llm, namespace: lab, uid: llm}\nspec: {%s replicatedJobs: [%s]}"
            .formatted(fields, String.join(", ", replicatedJobs));
    return new HyperJobReading(
        Serialization.shared().unmarshal(yaml, HyperJob.class), "volcano", false);
  }

  public static Workload hyperJob(String fields, String... replicatedJobs) {
    return reading(fields, replicatedJobs).workload();
  }

  public static Workload job(String fields, String... tasks) {
    String yaml =
        "metadata: {name: train, namespace: lab, uid: train}\nspec: {%s tasks: [%s]}"
            .formatted(fields, String.join(", ", tasks));
    return Workload.of(Serialization.shared().unmarshal(yaml, Job.class), "volcano");
  }
}
