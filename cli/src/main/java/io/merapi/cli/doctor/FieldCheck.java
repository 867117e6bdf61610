package io.merapi.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.SchedulerNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Failure;
import io.merapi.translate.Notice;
import io.merapi.translate.Translator;
import io.merapi.translate.configuration.DeviceConfiguration;
import io.merapi.translate.configuration.InvalidConfigurationException;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The fields of live objects that Merapi ignores, and those that only it acts on. */
record FieldCheck(Cluster cluster, Merapi merapi, Served served) {
  private static final String USUAL_DEVICE_CONFIG_MAP = "kube-system/volcano-vgpu-device-config";

  void run(Findings findings) {
    translate(findings);
    if (!merapi.isInstalled()) {
      findings.attempt(() -> checkQueues(findings));
      findings.attempt(() -> checkFlows(findings));
    }
    findings.otherwiseOk("every field in use has its effect");
  }

  /** Has the extender's own translator read the cluster, and passes on what it would say. */
  private void translate(Findings findings) {
    var translator =
        new Translator(
            new SchedulerNames(served.allSchedulerNames(), null),
            vgpuResources(),
            _ -> {},
            notice -> tell(notice, findings));
    translator.followClaims(false);
    var serialization = new KubernetesSerialization();
    for (Class<? extends HasMetadata> type : Translator.KINDS) {
      findings.attempt(() -> {
        for (JsonNode object :
            type == Pod.class ? served.pods() : cluster.all(Cluster.kindOf(type))) {
          try {
            translator.put(serialization.convertValue(object, type));
          } catch (RuntimeException unreadable) {
            findings.problem(
                "Merapi cannot read an object: " + unreadable.getMessage(),
                "Mend it, or delete it.",
                Cluster.title(object));
          }
        }
      });
    }
    translator.flush();
  }

  private static void tell(Notice notice, Findings findings) {
    HasMetadata object = notice.object();
    findings.warn(
        notice.message(),
        "Change it, or do without. The object is scheduled all the same.",
        Cluster.title(
            object.getKind(),
            requireNonNullElse(object.getMetadata().getNamespace(), ""),
            object.getMetadata().getName()));
  }

  /** As for the extender, the names are the usual ones unless they can be read. */
  private VgpuResources vgpuResources() {
    try {
      List<String> path =
          List.of(
              merapi.schedulers().stream()
                  .flatMap(scheduler -> scheduler.flag("--device-configmap").stream())
                  .findFirst()
                  .orElse(USUAL_DEVICE_CONFIG_MAP)
                  .split("/"));
      return cluster
          .find(Cluster.CONFIG_MAP.in(path.getFirst()).below(path.getLast()))
          .map(configMap -> Json.text(configMap, "data", "device-config.yaml"))
          .map(DeviceConfiguration::resourcesIn)
          .orElse(VgpuResources.DEFAULT);
    } catch (Failure | InvalidConfigurationException _) {
      return VgpuResources.DEFAULT;
    }
  }

  private void checkQueues(Findings findings) {
    cluster.all(Kind.QUEUE).stream()
        .filter(queue -> Json.text(queue, "spec", "dequeueStrategy").equals("fifo"))
        .forEach(queue -> awakens("dequeueStrategy: fifo", "queues", queue, findings));
  }

  private void checkFlows(Findings findings) {
    for (JsonNode flow : cluster.all(Kind.JOB_FLOW)) {
      if (Set.of("Succeed", "Failed").contains(Json.text(flow, "status", "state", "phase"))) {
        continue;
      }
      List<JsonNode> steps = Json.list(flow, "spec", "flows");
      if (steps.stream().anyMatch(step -> step.path("dependsOn").has("probe"))) {
        awakens("a step's probe", "jobflows", flow, findings);
      }
      if (steps.stream().anyMatch(step -> step.has("patch"))) {
        awakens("a step's patch", "jobflows", flow, findings);
      }
    }
  }

  private static void awakens(String field, String page, JsonNode object, Findings findings) {
    findings.warn(
        "Merapi acts on %s, which Volcano ignores".formatted(field),
        "Remove it, unless you want what docs/%s.md describes.".formatted(page),
        Cluster.title(object));
  }
}
