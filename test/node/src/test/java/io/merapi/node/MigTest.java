package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.Pods.NAMES;
import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.on;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.sandbox.GpuMode;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One long story, because each change of the node's mode starts two daemons. */
@OnRealNode
class MigTest {
  private static final int MAIN_CARD = 0;
  private static final int SHARED_CARD = 1;
  private static final int SPARE_CARD = 2;

  private final Cluster cluster;
  private final Worker worker;
  private List<String> uuids;
  private MigCards cards;

  MigTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  /** C48 too: the configuration lists only other models than the node's H200. */
  @Test
  void instancesAreCutOnDemandAndNoMishapLeaksOne() throws IOException {
    uuids = worker.cards().stream().map(Card::uuid).toList();
    worker.run(on(uuids.get(SHARED_CARD), busy("sharer", memory(2048))));
    cluster.create(geometriesForAnA30());

    try (MigCards requested =
            new MigCards(cluster, worker, String.join("=on, ", uuids.subList(0, 3)) + "=on");
        var _ = worker.switchTo(GpuMode.MIG)) {
      cards = requested;
      theCardOfAVgpuPodIsSwitchedOnlyWhenThatHasEnded();
      threeSizesShareACardAndALargerOneReplacesTwo();
      aFailedCreationFailsItsPodAndFreesTheSlot();
      aCrashAmidACutAndDamagedRecordsCostNothing();
      aCrashAmidADestructionLeaksNothing();

      worker.awaitProgress("third");
      worker.deletePods();
      cards.ask("off");
      eventually(() -> assertThat(worker.annotation(VgpuNames.MIG_LAYOUTS)).isEmpty());
      worker.awaitProblem("MIG mode is off");
    }
  }

  private void theCardOfAVgpuPodIsSwitchedOnlyWhenThatHasEnded() {
    cards.awaitOffered(List.of(uuids.get(MAIN_CARD), uuids.get(SPARE_CARD)));
    worker.crash(() -> cluster.pod("sharer"));
    assertThat(worker.seenBy("sharer")).containsExactly(Seen.card(uuids.get(SHARED_CARD), 2048));

    delete("sharer");
    cards.awaitOffered(uuids.subList(0, 3));
  }

  private void threeSizesShareACardAndALargerOneReplacesTwo() {
    String card = uuids.get(MAIN_CARD);
    worker.run(
        on(card, pod("first", memory(10_000))),
        on(card, pod("second", memory(10_000) + "," + NAMES.cores() + "=20")),
        on(card, busy("third", memory(60_000))));
    assertSeesItsOwn("first", MAIN_CARD, "1g.18gb");
    assertSeesItsOwn("second", MAIN_CARD, "2g.35gb");
    MigCards.Instance third = assertSeesItsOwn("third", MAIN_CARD, "3g.71gb");

    cluster.create(
        on(card, pod("larger", NAMES.number() + "=1," + NAMES.percentage() + "=50")).build());
    delete("first");
    delete("second");
    worker.awaitReady("larger");

    MigCards.Instance larger = assertSeesItsOwn("larger", MAIN_CARD, "3g.71gb");
    assertThat(cards.on(MAIN_CARD)).containsOnly(third, larger);
    worker.awaitProgress("third");
    assertThat(Pods.status(cluster.pod("third")).getRestartCount()).isZero();
  }

  private void aFailedCreationFailsItsPodAndFreesTheSlot() {
    String card = uuids.get(SHARED_CARD);
    String whole = NAMES.number() + "=1";
    worker.gpus("fail-creation", card, "compute");
    try {
      cluster.create(on(card, pod("doomed", whole)).build());
      eventually(() -> {
        Pod doomed = cluster.pod("doomed");
        assertThat(doomed.getStatus().getPhase()).isEqualTo("Failed");
        assertThat(doomed.getStatus().getContainerStatuses())
            .as("the kubelet's own word that it has ended the pod")
            .singleElement()
            .matches(container -> container.getState().getTerminated() != null);
      });
    } finally {
      worker.gpus("fail-creation", card, "off");
    }
    cluster.awaitEvent("doomed", "MigInstanceFailed", "cannot cut", "7g.141gb", card);

    worker.run(on(card, pod("replacement", whole)));
    assertThat(cards.on(SHARED_CARD))
        .containsOnly(assertSeesItsOwn("replacement", SHARED_CARD, "7g.141gb"));
    assertThat(cluster.pod("doomed").getStatus())
        .extracting(PodStatus::getPhase, PodStatus::getReason)
        .containsExactly("Failed", "MigInstanceFailed");
    assertThat(worker.annotation(VgpuNames.MIG_FAILURES)).isEmpty();
  }

  private void aCrashAmidACutAndDamagedRecordsCostNothing() throws IOException {
    List<MigCards.Instance> before = cards.on(MAIN_CARD);
    worker.gpus("trap", "stop", 2, "changes");
    cluster.create(on(uuids.get(SPARE_CARD), pod("abandoned", memory(1000))).build());
    eventually(() ->
        assertThat(cards.on(SPARE_CARD)).extracting(MigCards.Instance::uuid).containsExactly("-"));
    cluster.client().pods().withName("abandoned").delete();

    Path checkpoint = worker.file("/var/lib/merapi/cards/" + uuids.get(MAIN_CARD) + ".json");
    Files.writeString(checkpoint, "{\"format\": 1, \"chec");
    try (DirectoryStream<Path> records =
        Files.newDirectoryStream(worker.file("/var/lib/merapi/mig/allocations"), "*.json")) {
      for (Path record : records) {
        Files.writeString(record, "");
      }
    }
    worker.crash(worker.daemon()::pod);
    delete("abandoned");
    worker.gpus("trap", "off");
    worker.daemon().awaitRegistered();

    eventually(() -> assertThat(cards.on(SPARE_CARD)).isEmpty());
    assertThat(checkpoint.resolveSibling(checkpoint.getFileName() + ".damaged")).exists();
    worker.crash(() -> cluster.pod("larger"));
    assertSeesItsOwn("larger", MAIN_CARD, "3g.71gb");
    assertThat(cards.on(MAIN_CARD)).isEqualTo(before);
  }

  private void aCrashAmidADestructionLeaksNothing() {
    int restarts = worker.daemon().restarts();
    worker.gpus("trap", "kill", 2, "changes");
    delete("larger");

    eventually(() -> assertThat(worker.daemon().restarts()).isEqualTo(restarts + 1));
    eventually(() -> assertThat(cards.on(MAIN_CARD)).hasSize(1));
    assertSeesItsOwn("third", MAIN_CARD, "3g.71gb");
  }

  /** The instance that its grant names, as large as it was charged, and no other. */
  private MigCards.Instance assertSeesItsOwn(String pod, int minor, String profile) {
    Share share =
        Grants.parse(Metadata.annotation(cluster.pod(pod), VgpuNames.GRANTS).orElseThrow())
            .getFirst()
            .getFirst();
    MigCards.Instance instance =
        cards.on(minor).stream()
            .filter(each -> each.start() == share.cut().start())
            .findFirst()
            .orElseThrow();
    assertThat(instance.profile()).isEqualTo(share.cut().profile()).isEqualTo(profile);
    assertThat(worker.seenBy(pod)).containsExactly(Seen.card(instance.uuid(), share.memory()));
    assertThat(worker.exec(pod, "ls /dev/nvidia-caps").succeeded().lines()).hasSize(2);
    return instance;
  }

  private void delete(String pod) {
    cluster.client().pods().withName(pod).delete();
    eventually(() -> assertThat(cluster.client().pods().withName(pod).get()).isNull());
  }

  private static ConfigMap geometriesForAnA30() {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withNamespace("kube-system")
        .withName("volcano-vgpu-device-config")
        .endMetadata()
        .addToData(
            "device-config.yaml",
            """
            nvidia:
              knownMigGeometries:
              - models: [A30]
                allowedGeometries:
                - {group: group1, geometries: [{name: 1g.6gb, count: 4}]}
            """)
        .build();
  }
}
