package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.node.DraClaims.claiming;
import static io.merapi.node.DraClaims.selecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClassBuilder;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.NeedsDra;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
import io.merapi.sandbox.Component;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One long test, because each change of mode costs the start of a daemon. */
@OnRealNode
@NeedsDra
class DraTest {
  private static final long H200_MIB = 143_771;
  private static final String STATE = "/var/lib/merapi/dra/";
  private static final Map<String, Integer> OFFER = Map.of("gpu", 5, "vgpu", 2, "mig", 18);

  private final Cluster cluster;
  private final Worker worker;
  private final DraClaims claims;
  private final List<String> cards;

  DraTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
    claims = new DraClaims(cluster, worker);
    cards = worker.cards().stream().map(Card::uuid).toList();
  }

  @Test
  void aGangSeesItsWholePartitionedAndSharedCardsThroughRestartsAndAFault() throws IOException {
    claims.annotate(DraClaims.SHARED_CARDS, cards.get(0) + "," + cards.get(1));
    try (var _ = new MigCards(cluster, worker, cards.get(7) + "=on");
        var _ = worker.switchTo(GpuMode.DRA)) {
      eventually(() -> assertThat(claims.offer()).isEqualTo(OFFER));
      runGang();
      restartKubelet();
      restartWithDamagedCheckpoint();
      failACard();
      refuseAClaim();
      switchCdiOff();

      worker.deletePods();
      assertThat(worker.gpus("instances")).isBlank();
      assertThat(worker.file(STATE + "limits")).isEmptyDirectory();
    } finally {
      claims.annotate(DraClaims.SHARED_CARDS, null);
    }
    assertThat(claims.slices()).as("the slices once the vGPU daemon is back").isEmpty();
  }

  private void runGang() {
    String share = "%s, capacity: {requests: {memory: %s, cores: '20'}}";
    claims.template(
        "two", selecting("gpu.nvidia.com", "productName", "NVIDIA H200") + ", count: 2");
    claims.template("one", "deviceClassName: gpu.merapi.io");
    claims.template("3g", selecting("mig.nvidia.com", "profile", "3g.71gb"));
    claims.template("1g", selecting("mig.merapi.io", "profile", "1g.18gb"));
    claims.template("all", "deviceClassName: vgpu.merapi.io");
    claims.template("small", share.formatted("deviceClassName: vgpu.merapi.io", "3Gi"));
    claims.template("large", share.formatted("deviceClassName: vgpu.merapi.io", "5Gi"));
    // The first shared card is filled, which must not keep kube-scheduler from the second.
    cluster.submit(Gang.named("filler").pods(1, "", pod -> claiming(pod, "all")));
    cluster.awaitRunning("filler", 1);
    cluster.submit(
        Gang.named("train")
            .pods(1, "", pod -> claiming(pod, "two"))
            .pods(1, "", pod -> claiming(pod, "3g"))
            .pods(1, "", pod -> claiming(pod, "1g"))
            .pods(1, "", pod -> claiming(pod, "small", "large", "one")));
    cluster.awaitRunning("train", 4);

    assertThat(worker.seenBy("filler-0"))
        .extracting(Seen::uuid, Seen::nvmlBytes)
        .containsExactly(tuple(cards.get(0), H200_MIB << 20));
    List<Seen> whole = worker.seenBy("train-0");
    assertThat(whole).extracting(Seen::uuid).hasSize(2).isSubsetOf(cards.subList(2, 7));
    assertThat(worker.gpus("instances").lines()).hasSize(2);
    assertSeesItsInstance("train-1", "3g.71gb");
    assertSeesItsInstance("train-2", "1g.18gb");
    assertThat(worker.seenBy("train-3"))
        .hasSize(2)
        .doesNotContainAnyElementsOf(whole)
        .contains(Seen.card(cards.get(1), 8192))
        .anyMatch(card -> card.nvmlBytes() == H200_MIB << 20);
    int shared = worker.seenBy("train-3").indexOf(Seen.card(cards.get(1), 8192));
    String allocate = "cuda-probe --device %d allocate plain %s";
    worker.exec("train-3", allocate.formatted(shared, "7GiB")).succeeded();
    assertThat(worker.exec("train-3", allocate.formatted(shared, "9GiB")).exitCode()).isEqualTo(3);
    worker.exec("train-3", allocate.formatted(1 - shared, "100GiB")).succeeded();
  }

  private void assertSeesItsInstance(String pod, String profile) {
    String instance =
        worker
            .gpus("instances")
            .lines()
            .filter(line -> line.contains(profile))
            .findAny()
            .orElse("");
    assertThat(worker.seenBy(pod))
        .singleElement()
        .satisfies(seen -> assertThat(instance).contains(seen.uuid().substring("MIG-".length())));
  }

  private void restartKubelet() {
    String before = claims.slices().getFirst().getMetadata().getUid();

    cluster.sandbox().kill(Component.KUBELET);
    cluster.sandbox().start(Component.KUBELET);

    eventually(() -> {
      assertThat(claims.slices()).noneMatch(slice -> slice.getMetadata().getUid().equals(before));
      assertThat(claims.offer()).isEqualTo(OFFER);
    });
    worker.daemon().awaitRegistered();
  }

  /**
   * The specs go too, as at a reboot. The driver must not touch its slices. It may have to make
   * them anew, as the kubelet deletes those of a driver that is away for 30 s.
   */
  private void restartWithDamagedCheckpoint() throws IOException {
    String instances = worker.gpus("instances");
    List<Device> devices = devices();
    List<String> sliceChanges = sliceChanges();
    try (Stream<Path> records = Files.list(worker.file(STATE + "claims"))) {
      for (Path record : records.toList()) {
        Files.writeString(record, "{\"namesp");
      }
    }
    worker.enter("sh", "-c", "rm /var/run/cdi/merapi.io-dra_*");

    worker.daemon().crash();
    worker.crash(() -> cluster.pod("train-1"));

    assertSeesItsInstance("train-1", "3g.71gb");
    assertThat(worker.gpus("instances")).isEqualTo(instances);
    assertThat(worker.daemon().metric("merapi_dra_prepared_claims")).isEqualTo(7);
    Exporter.DRA.assertServedIn(worker.daemon().metrics());
    eventually(() -> assertThat(devices()).containsExactlyInAnyOrderElementsOf(devices));
    List<String> writes = writesButEvents();
    steadily(() -> assertThat(writesButEvents()).isEqualTo(writes));
    assertThat(sliceChanges()).isEqualTo(sliceChanges);
  }

  private List<Device> devices() {
    return claims.slices().stream()
        .flatMap(slice -> slice.getSpec().getDevices().stream())
        .toList();
  }

  private List<String> sliceChanges() throws IOException {
    return worker.daemon().writes().stream()
        .filter(write -> write.contains("/resourceslices/"))
        .toList();
  }

  private List<String> writesButEvents() throws IOException {
    return worker.daemon().writes().stream().filter(write -> !write.contains("/events")).toList();
  }

  private void refuseAClaim() {
    cluster.create(
        new DeviceClassBuilder()
            .withNewMetadata()
            .withName("careless")
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .build());
    claims.template("careless", "deviceClassName: careless");

    cluster.submit(Gang.named("refused").pods(1, "", pod -> claiming(pod, "careless")));

    cluster.awaitEvent("refused-0", "FailedPrepareDynamicResources", "must select by");
  }

  private void switchCdiOff() throws IOException {
    Path file = cluster.sandbox().state("containerd.toml");
    String usual = Files.readString(file);
    try {
      restartContainerd(file, usual.replace("enable_cdi = true", "enable_cdi = false"));
      eventually(() -> {
        assertThat(worker.annotation(VgpuNames.PROBLEM).orElse("")).contains("has CDI off");
        assertThat(claims.slices()).isEmpty();
      });
    } finally {
      restartContainerd(file, usual);
    }
    eventually(() -> assertThat(claims.offer()).isEqualTo(OFFER));
  }

  private void restartContainerd(Path file, String configuration) throws IOException {
    Files.writeString(file, configuration);
    cluster.sandbox().stop(Component.CONTAINERD);
    cluster.sandbox().start(Component.CONTAINERD);
  }

  private void failACard() {
    worker.gpus("xid", cards.get(0), 119);

    cluster.awaitEvent("filler-0", "GpuFault", cards.get(0), "119");
    eventually(() -> assertThat(claims.offer()).containsEntry("vgpu", 1));

    worker.gpus("reset", cards.get(0), 120);
    eventually(() -> {
      assertThat(claims.offer()).isEqualTo(OFFER);
      assertThat(worker.annotation(VgpuNames.FAULTS)).isEmpty();
    });
  }
}
