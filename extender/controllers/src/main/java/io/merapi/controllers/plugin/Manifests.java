package io.merapi.controllers.plugin;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.merapi.api.Names;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.policy.job.Companion;
import java.util.List;
import java.util.Map;

/** The Kubernetes object that each companion stands for. */
final class Manifests {
  private Manifests() {}

  static Class<? extends HasMetadata> kindOf(Companion companion) {
    return switch (companion) {
      case Companion.ConfigMap _ -> ConfigMap.class;
      case Companion.Secret _ -> Secret.class;
      case Companion.HeadlessService _, Companion.Service _ -> Service.class;
      case Companion.NetworkPolicy _ -> NetworkPolicy.class;
    };
  }

  static HasMetadata of(Companion companion, Job job) {
    Map<String, String> pods =
        Map.of(
            JobNames.JOB_NAME,
            job.getMetadata().getName(),
            JobNames.JOB_NAMESPACE,
            job.getMetadata().getNamespace());
    HasMetadata object =
        switch (companion) {
          case Companion.ConfigMap(_, var data) -> new ConfigMapBuilder().withData(data).build();
          case Companion.Secret(_, var data) ->
              new SecretBuilder().withType("Opaque").withStringData(data.get()).build();
          case Companion.HeadlessService(_, boolean publishes) ->
              new ServiceBuilder()
                  .withNewSpec()
                  .withClusterIP("None")
                  .withSelector(pods)
                  .withPublishNotReadyAddresses(publishes)
                  .endSpec()
                  .build();
          case Companion.Service service -> service(service, pods);
          case Companion.NetworkPolicy _ -> isolation(new LabelSelector(List.of(), pods));
        };
    object.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(companion.name())
            .withOwnerReferences(job.asOwner())
            .build());
    return object;
  }

  private static Service service(Companion.Service service, Map<String, String> pods) {
    var spec =
        new ServiceBuilder()
            .withNewSpec()
            .addToSelector(pods)
            .addToSelector(Names.TASK_SPEC, service.task());
    // By number, since a template may have declared the port under a name of its own.
    service
        .ports()
        .forEach((name, port) ->
            spec.addToPorts(
                new ServicePortBuilder()
                    .withName(name)
                    .withPort(port)
                    .withTargetPort(new IntOrString(port))
                    .build()));
    return spec.endSpec().build();
  }

  private static NetworkPolicy isolation(LabelSelector pods) {
    return new NetworkPolicyBuilder()
        .withNewSpec()
        .withPodSelector(pods)
        .withPolicyTypes("Ingress")
        .addNewIngress()
        .addNewFrom()
        .withPodSelector(pods)
        .endFrom()
        .endIngress()
        .endSpec()
        .build();
  }
}
