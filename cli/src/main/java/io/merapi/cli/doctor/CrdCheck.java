package io.merapi.cli.doctor;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.Job;
import io.merapi.api.bus.Command;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobTemplate;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.shard.NodeShard;
import io.merapi.api.topology.HyperNode;
import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Whether the CRDs exist, have the fields that Merapi uses, and will outlast Volcano. */
record CrdCheck(Cluster cluster, Merapi merapi) {
  private static final Kind CRD = new Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition");
  private static final List<Class<? extends HasMetadata>> TYPES =
      List.of(
          PodGroup.class,
          Queue.class,
          Command.class,
          HyperNode.class,
          Numatopology.class,
          NodeShard.class,
          Job.class,
          CronJob.class,
          JobFlow.class,
          JobTemplate.class);

  void run(Findings findings) {
    for (Class<? extends HasMetadata> type : TYPES) {
      String name = Cluster.kindOf(type).definition();
      cluster
          .find(CRD.everywhere().below(name))
          .ifPresentOrElse(
              crd -> {
                checkFields(crd, type, findings);
                checkOwner(crd, findings);
              },
              () ->
                  findings.add(
                      merapi.onceInstalled(),
                      "a CRD is missing, and helm upgrade adds none",
                      "Run helm install, or kubectl create -f on its file in manifests/merapi/crds.",
                      Cluster.title(CRD.title(), "", name)));
    }
    findings.otherwiseOk("all %d are there".formatted(TYPES.size()));
  }

  private static void checkFields(JsonNode crd, Class<?> type, Findings findings) {
    JsonNode properties =
        Json.list(crd, "spec", "versions").stream()
            .filter(version -> Json.text(version, "name").equals(HasMetadata.getVersion(type)))
            .findFirst()
            .orElseGet(Json::object)
            .at("/schema/openAPIV3Schema/properties");
    Type[] parts = ((ParameterizedType) type.getGenericSuperclass()).getActualTypeArguments();
    List<String> lacking =
        Stream.concat(
                lacking(properties, "spec", parts[0]), lacking(properties, "status", parts[1]))
            .toList();
    if (!lacking.isEmpty()) {
      findings.warn(
          "a CRD is older than Merapi's, so the API server drops " + String.join(", ", lacking),
          "Replace it with kubectl replace -f on its file in manifests/merapi/crds.",
          Cluster.title(crd));
    }
  }

  private static Stream<String> lacking(JsonNode properties, String part, Type model) {
    return model instanceof Class<?> type && type.isRecord()
        ? Stream.of(type.getRecordComponents())
            .filter(field -> !properties.path(part).path("properties").has(field.getName()))
            .map(field -> part + "." + field.getName())
        : Stream.empty();
  }

  /** Volcano's chart has its CRDs among its templates, so Helm deletes them like anything else. */
  private void checkOwner(JsonNode crd, Findings findings) {
    String release = Json.annotation(crd, "meta.helm.sh/release-name");
    boolean isKept = Json.annotation(crd, "helm.sh/resource-policy").equals("keep");
    // The annotation stops an upgrade from deleting them, but not an uninstall.
    if (!release.isEmpty() && !(isKept && merapi.isInstalled())) {
      findings.warn(
          "removing the Helm release %s deletes these CRDs, and with them every job"
              .formatted(release),
          "Do not run helm uninstall. Annotate them helm.sh/resource-policy=keep, and replace the"
              + " release with helm upgrade, as docs/migration.md says.",
          Cluster.title(crd));
    }
  }
}
