package io.merapi.e2e.workloads;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Creates the objects of example files in a test's namespace, whichever they name. */
final class Manifests {
  private static final Path VOLCANOS = Command.ROOT.resolveSibling("shared/data/volcano-examples");

  private Manifests() {}

  static void createOurs(Cluster cluster, String file) throws IOException {
    create(cluster, Command.ROOT.resolve("manifests/examples").resolve(file));
  }

  static void createVolcanos(Cluster cluster, String file) throws IOException {
    assumeTrue(Files.isDirectory(VOLCANOS), "Volcano's examples are not at " + VOLCANOS);
    create(cluster, VOLCANOS.resolve(file));
  }

  /** As plain maps, so that the API server sees the file and not what our types make of it. */
  private static void create(Cluster cluster, Path file) throws IOException {
    for (String document : Files.readString(file).split("(?m)^---$", -1)) {
      var object =
          cluster
              .client()
              .getKubernetesSerialization()
              .unmarshal(document, GenericKubernetesResource.class);
      object.getMetadata().setNamespace(cluster.namespace());
      cluster
          .client()
          .resource(object)
          .fieldValidation(FieldValidateable.Validation.STRICT)
          .create();
    }
  }
}
