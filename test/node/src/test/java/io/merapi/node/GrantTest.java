package io.merapi.node;

import static io.merapi.node.Pods.NAMES;
import static io.merapi.node.Pods.container;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.on;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.Metadata;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.sandbox.Component;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnRealNode
class GrantTest {
  private final Cluster cluster;
  private final Worker worker;

  GrantTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  /** C42. */
  @Test
  void eightLargeCardsAreAdvertisedToTheMebibyteAndARequestMeansMebibytes() {
    int mebibytes = 143_771;
    assertThat(worker.cards())
        .hasSize(8)
        .allSatisfy(card -> {
          assertThat(card.memory()).isEqualTo(mebibytes);
          assertThat(card.type()).isEqualTo("NVIDIA-NVIDIA H200");
        });
    assertThat(worker.allocatable(NAMES.memory())).isEqualTo(8 * mebibytes);

    worker.run(
        on(worker.uuid(0), pod("odd", NAMES.memory() + "=100001")),
        on(worker.uuid(1), pod("tenth", NAMES.number() + "=1," + NAMES.percentage() + "=10")),
        on(
            worker.uuid(6) + "," + worker.uuid(7),
            pod("pair", NAMES.number() + "=2," + NAMES.memory() + "=3000")));

    assertThat(worker.seenBy("odd")).containsExactly(Seen.card(worker.uuid(0), 100_001));
    assertThat(worker.seenBy("tenth")).containsExactly(Seen.card(worker.uuid(1), mebibytes / 10));
    assertThat(worker.seenBy("pair"))
        .containsExactlyInAnyOrder(
            Seen.card(worker.uuid(6), 3000), Seen.card(worker.uuid(7), 3000));
  }

  /** C43. */
  @Test
  void twentyPodsThatArriveTogetherEachGetTheirOwnGrant() {
    Map<String, Integer> sizes =
        IntStream.rangeClosed(1, 20)
            .boxed()
            .collect(Collectors.toMap(number -> "pod-" + number, number -> number * 1001));

    worker.run(
        sizes.entrySet().stream()
            .map(each -> pod(each.getKey(), memory(each.getValue())))
            .toArray(PodBuilder[]::new));

    sizes.forEach((pod, size) -> {
      String card = worker.grantedTo(pod).getFirst().getFirst().uuid();
      assertThat(worker.seenBy(pod)).as(pod).containsExactly(Seen.card(card, size));
      assertThat(Pods.status(cluster.pod(pod)).getRestartCount()).as(pod).isZero();
    });
  }

  /** C44. */
  @Test
  void eachContainerAndSidecarOfAPodHasItsOwnGrantAndAllCountAfterARestartOfTheExtender() {
    String card = worker.uuid(2);
    worker.run(
        on(card, pod("several", memory(60_000)))
            .editSpec()
            .addToInitContainers(container("prepare", "", "true").build())
            .addToInitContainers(
                container("sidecar", memory(20_000)).withRestartPolicy("Always").build())
            .addToContainers(
                container("plain", "").build(), container("last", memory(50_000)).build())
            .endSpec());

    assertThat(worker.seenBy("several")).containsExactly(Seen.card(card, 60_000));
    assertThat(worker.seenBy("several", "last")).containsExactly(Seen.card(card, 50_000));
    assertThat(worker.seenBy("several", "sidecar")).containsExactly(Seen.card(card, 20_000));
    assertThat(worker.exec("several", "plain", "ls /dev /etc").succeeded())
        .doesNotContain("nvidia", "ld.so.preload");

    cluster.sandbox().kill(Component.EXTENDER);
    cluster.sandbox().start(Component.EXTENDER);
    int rest = worker.cards().get(2).memory() - 130_000;
    cluster.create(on(card, pod("too-large", memory(rest + 1))).build());
    cluster.awaitPodsWaiting("too-large", 1, "memory");
    cluster.deletePods("too-large");
    worker.run(on(card, pod("rest", memory(rest))));
    assertThat(worker.seenBy("rest")).containsExactly(Seen.card(card, rest));
  }

  /** C45. */
  @Test
  void podsThatCannotStartHoldUpNoOthers() {
    cluster.create(
        pod("no-image", memory(1000))
            .editSpec()
            .editFirstContainer()
            .withImage("absent")
            .endContainer()
            .endSpec()
            .build());
    cluster.create(
        pod("no-program", memory(2000), "/absent")
            .editSpec()
            .withRestartPolicy("Never")
            .endSpec()
            .build());
    cluster.awaitEvent("no-image", "ErrImageNeverPull", "absent");
    cluster.awaitPhase("no-program", "Failed");

    worker.run(pod("next", memory(3000)), pod("after", memory(4000)));

    assertThat(worker.seenBy("next")).extracting(Seen::cudaBytes).containsExactly(3000L << 20);
    assertThat(worker.seenBy("after")).extracting(Seen::cudaBytes).containsExactly(4000L << 20);
    assertThat(cluster.pod("no-image").getStatus().getPhase()).isEqualTo("Pending");
    assertThat(Metadata.annotations(worker.node())).doesNotContainKey("hamivgpu");
  }
}
