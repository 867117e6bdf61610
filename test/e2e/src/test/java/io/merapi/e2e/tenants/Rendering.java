package io.merapi.e2e.tenants;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.e2e.fixture.Cluster;
import java.util.List;

/** Renders the chart as a second release, which is named for the test's namespace. */
final class Rendering {
  private Rendering() {}

  static List<HasMetadata> of(Cluster cluster, String values, String template) {
    String yaml = text(cluster, values, "--show-only=templates/" + template);
    return cluster.client().resourceList(yaml).items();
  }

  static String text(Cluster cluster, String values, String option) {
    return cluster
        .sandbox()
        .helm(
            "template",
            cluster.namespace(),
            "manifests/merapi",
            "--namespace=merapi",
            "--set=" + values,
            option)
        .succeeded();
  }
}
