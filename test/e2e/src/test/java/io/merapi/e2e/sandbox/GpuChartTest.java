package io.merapi.e2e.sandbox;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command.Result;
import io.merapi.e2e.fixture.NeedsDra;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.kube.MergePatch;
import io.merapi.sandbox.GpuMode;
import io.merapi.sandbox.Kubernetes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The chart's part for the three GPU daemons. */
@OnSandbox
class GpuChartTest {
  private static final String ROOM = "cpu=1,memory=1Gi";
  private static final String DRIVER = "gpu.merapi.io";

  private final Cluster cluster;

  GpuChartTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aNodesLabelChoosesAtMostOneDaemon() {
    cluster.create(node("unlabelled", ROOM));
    for (String mode : List.of("vgpu", "mig", "dra", "mistyped")) {
      cluster.create(
          node(mode, ROOM)
              .edit()
              .editMetadata()
              .addToLabels(GpuMode.LABEL, mode)
              .endMetadata()
              .build());
    }
    for (HasMetadata object : objects("vgpu.enabled=true,mig.enabled=true,dra.enabled=true")) {
      if (object instanceof DaemonSet || object.getKind().equals("ServiceAccount")) {
        cluster.create(object);
      }
    }

    eventually(() ->
        assertThat(cluster.client().pods().list().getItems())
            .extracting(
                pod -> pod.getSpec().getNodeName() + ": " + pod.getSpec().getServiceAccountName())
            .containsExactlyInAnyOrder(
                "unlabelled: modes-device-plugin-vgpu",
                "vgpu: modes-device-plugin-vgpu",
                "mig: modes-device-plugin-mig",
                "dra: modes-dra-driver"));
  }

  @Test
  void eachModeBringsWhatItNeedsAndRefusesTheValuesOfOthers() {
    assertThat(render("mig.enabled=true").succeeded())
        .contains("name: modes-vgpu-grants")
        .doesNotContain("device-plugin-vgpu", "kind: DeviceClass");
    assertThat(objects("dra.enabled=true,dra.nvidiaClasses=false"))
        .filteredOn(object -> object.getKind().equals("DeviceClass"))
        .extracting(object -> object.getMetadata().getName())
        .containsExactlyInAnyOrder(DRIVER, "mig.merapi.io", "vgpu.merapi.io");
    assertThat(render("dra.enabled=true").succeeded()).contains("name: modes-vgpu-grants");
    assertThat(render("mig.limiter=none").failed()).contains("limiter");
    // As in an upgrade with --reuse-values from a release that had neither.
    assertThat(render("vgpu.enabled=true,mig=null,dra=null").succeeded())
        .contains("kind: DaemonSet");
  }

  @ParameterizedTest
  @EnumSource
  void aDaemonMayWriteOnlyTheOfferOfItsOwnNode(GpuMode mode) {
    assumeTrue(mode != GpuMode.DRA || Kubernetes.hasDra());
    Node own = cluster.create(node("own", ROOM));
    Node other = cluster.create(node("other", ROOM));
    try (KubernetesClient daemon = clientOf(mode, "own")) {
      annotate(daemon, own, VgpuNames.PROBLEM);

      assertThatThrownBy(() -> annotate(daemon, other, VgpuNames.PROBLEM))
          .hasMessageContaining("may change only the node that its pod runs on");
      assertThatThrownBy(() -> annotate(daemon, own, "merapi.io/mig-mode"))
          .hasMessageContaining("may not make this change to the node's annotations");
      assertThatThrownBy(() ->
              MergePatch.of(own)
                  .set("mig", "metadata", "labels", GpuMode.LABEL)
                  .applyToStatus(daemon))
          .hasMessageContaining("may not make this change to the node's metadata");
    }
  }

  @Test
  @NeedsDra
  void theDraDriverMayWriteOnlyItsOwnSlices() {
    cluster.create(node("own", ROOM));
    ResourceSlice neighbours = cluster.create(slice(DRIVER, "other"));
    try (KubernetesClient driver = clientOf(GpuMode.DRA, "own")) {
      ResourceSlice own = driver.resource(slice(DRIVER, "own")).create();
      own.getSpec().getPool().setGeneration(2L);
      driver.resource(own).update();
      driver.resource(own).delete();

      String elsewhere = "only the ResourceSlices of the node that its pod runs on";
      assertThatThrownBy(driver.resource(slice(DRIVER, "third"))::create)
          .hasMessageContaining(elsewhere);
      assertThatThrownBy(driver.resource(neighbours)::update).hasMessageContaining(elsewhere);
      assertThatThrownBy(driver.resource(neighbours)::delete).hasMessageContaining(elsewhere);
      assertThatThrownBy(driver.resource(slice("nic.example.com", "own"))::create)
          .hasMessageContaining("only ResourceSlices of " + DRIVER);
    }
  }

  private Result render(String values) {
    return cluster
        .sandbox()
        .helm(
            "template",
            "modes",
            "manifests/merapi",
            "--namespace=" + cluster.namespace(),
            "--set=" + values);
  }

  private List<HasMetadata> objects(String values) {
    return cluster.client().resourceList(render(values).succeeded()).items();
  }

  /** With a token that names the node, as that of the daemon's pod does. */
  private KubernetesClient clientOf(GpuMode mode, String node) {
    return cluster.sandbox().clientOf("volcano-" + mode.program(), "Node", node);
  }

  private static void annotate(KubernetesClient client, Node node, String name) {
    MergePatch.of(node).set("on", "metadata", "annotations", name).applyToStatus(client);
  }

  private static ResourceSlice slice(String driver, String node) {
    return new ResourceSliceBuilder()
        .withNewMetadata()
        .withName(node + "." + driver)
        .endMetadata()
        .withNewSpec()
        .withDriver(driver)
        .withNodeName(node)
        .withNewPool(1L, node, 1L)
        .endSpec()
        .build();
  }
}
