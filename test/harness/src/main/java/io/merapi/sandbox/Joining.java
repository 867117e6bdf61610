package io.merapi.sandbox;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.hub.HubNames;
import io.merapi.kube.Clients;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.TimeUnit;

/** Registers one sandbox with another, under the account that the chart makes for a hub. */
final class Joining {
  private static final String ACCOUNT = "volcano-hub";

  private Joining() {}

  static void join(Directory hub, String name, Directory member) throws IOException {
    Path administrator = new Credentials(member).adminKubeconfig();
    if (!Files.exists(administrator)) {
      throw new SandboxException("no sandbox is up in " + member);
    }
    String kubeconfig =
        Files.readString(administrator)
            .replaceFirst("token: .*", "token: " + tokenIn(administrator));
    try (KubernetesClient client = Clients.connect(new Credentials(hub).adminKubeconfig())) {
      client
          .resource(
              new SecretBuilder()
                  .withNewMetadata()
                  .withNamespace(Chart.NAMESPACE)
                  .withName(name)
                  .addToLabels(HubNames.MEMBER, "true")
                  .endMetadata()
                  .addToData(
                      "kubeconfig",
                      Base64.getEncoder()
                          .encodeToString(kubeconfig.getBytes(StandardCharsets.UTF_8)))
                  .build())
          .forceConflicts()
          .serverSideApply();
    }
  }

  private static String tokenIn(Path kubeconfig) {
    try (KubernetesClient client = Clients.connect(kubeconfig)) {
      var secret = client.secrets().inNamespace(Chart.NAMESPACE).withName(ACCOUNT);
      if (secret.get() == null) {
        throw new SandboxException(
            "the member has no account for a hub: start it with --set member.enabled=true");
      }
      String token =
          secret
              .waitUntilCondition(it -> it.getData().containsKey("token"), 1, TimeUnit.MINUTES)
              .getData()
              .get("token");
      return new String(Base64.getDecoder().decode(token), StandardCharsets.UTF_8);
    }
  }
}
