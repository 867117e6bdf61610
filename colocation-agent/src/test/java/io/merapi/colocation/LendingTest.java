package io.merapi.colocation;

import static io.merapi.colocation.Rig.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Names;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LendingTest {
  private final Path folder;
  private final Rig rig;
  private final Rig.Guest service;

  LendingTest(@TempDir Path folder) {
    this.folder = folder;
    rig = new Rig(folder, Tree.Layout.V2_SYSTEMD);
    service = rig.service("service").using(2000, 2 * GIB);
  }

  @Test
  void aPartOfWhatTheOwnersLeaveIsLentWhateverTheBorrowersUse() {
    rig.batch("batch", 3000).using(3000, GIB);
    rig.run(2);
    assertThat(rig.offer).isEqualTo(Map.of(Kind.CPU, 4800L, Kind.MEMORY, 4915L << 20));
  }

  @Test
  void whatAPodUsesBeyondItsLoanIsNotSpare() {
    rig.add(
            "mixed",
            "Burstable",
            "requests: {cpu: '5', memory: 3Gi, kubernetes.io/batch-cpu: '100'}")
        .using(5100, 3 * GIB);
    rig.run(2);
    assertThat(rig.offer).isEqualTo(Map.of(Kind.CPU, 1800L, Kind.MEMORY, 3 * GIB));
  }

  @Test
  void aWobbleOrARestartChangesNothing() {
    rig.run(2);
    int changes = rig.changesOfTheNode;
    for (int turn = 0; turn < 40; turn++) {
      service.millicores = turn % 2 == 0 ? 500 : 3500;
      rig.run(1);
    }
    service.millicores = 2200;
    rig.restartAgent();
    rig.run(5);
    assertThat(rig.changesOfTheNode).isEqualTo(changes);
  }

  @Test
  void theOfferShrinksSoonerThanItGrowsAndNeverBelowWhatIsBorrowed() {
    rig.run(2);
    service.millicores = 7000;
    rig.run(90);
    assertThat(rig.offer.get(Kind.CPU)).isLessThan(2200);
    service.millicores = 2000;
    rig.run(90);
    assertThat(rig.offer.get(Kind.CPU)).isBetween(2500L, 3200L);

    rig.batch("batch", 2500);
    service.millicores = 7900;
    rig.run(90);
    assertThat(rig.offer).containsEntry(Kind.CPU, 2500L);
  }

  @Test
  void cpusThatAPodHasToItselfAreNotLent() {
    Rig.Guest pinned = rig.add("pinned", "Guaranteed", "requests: {cpu: '4', memory: 1Gi}");
    rig.tree.write(pinned.container, "cpuset.cpus", "2-5");
    rig.run(2);
    assertThat(rig.offer).containsEntry(Kind.CPU, 2400L);
  }

  @Test
  void whatRunsOutsidePodsCanCount() throws IOException {
    Path proc = Files.createDirectory(folder.resolve("proc"));
    Files.writeString(
        proc.resolve("meminfo"), "MemTotal:  10485760 kB\nMemAvailable:   5242880 kB\n");
    rig.options.includesSystem = true;
    for (int second = 0; second < 2; second++) {
      Files.writeString(
          proc.resolve("stat"),
          "cpu  %1$d 0 %1$d 99%1$d 7 0 0 0\ncpu0 1\n".formatted(250 * second));
      rig.run(1);
    }
    assertThat(rig.offer).isEqualTo(Map.of(Kind.CPU, 3000L, Kind.MEMORY, 3 * GIB));
  }

  @Test
  void pressureFirstStopsTheOfferThenEvictsJustEnoughAndEndsAtTheLowMark() {
    Rig.Guest small = rig.batch("small", 1000).using(1000, 0);
    Rig.Guest large = rig.batch("large", 3000).using(3000, 0);
    service.millicores = 5000;
    rig.run(30);
    assertThat(rig.isPaused()).isFalse();
    rig.run(30);
    assertThat(rig.isPaused()).isTrue();
    assertThat(rig.offer).isEqualTo(Map.of(Kind.CPU, 4000L, Kind.MEMORY, 2 * GIB));
    assertThat(rig.evicted).isEmpty();

    service.bytes = 4 * GIB; // Between the marks, which is no cause to stay paused.
    rig.run(20);
    rig.remove(large);
    rig.restartAgent();
    rig.run(90);
    assertThat(rig.evicted).containsExactly("large");
    assertThat(rig.isPaused()).isTrue();

    service.millicores = 3000 - small.millicores;
    rig.run(1);
    assertThat(rig.isPaused()).isFalse();
    assertThat(rig.offer.get(Kind.CPU)).isGreaterThan(1000);
  }

  @Test
  void nothingButBatchWorkIsEverEvicted() {
    service.using(9000, 9 * GIB).annotated(Names.PREEMPTABLE, "true");
    rig.batch("borrowing-service", 100)
        .using(100, 2 * GIB)
        .annotated(ColocationNames.QOS_LEVEL, "LS");
    rig.batch("critical", 100).using(100, GIB).pod.getSpec().setPriority(2_000_000_000);
    rig.batch("idle", 100);
    rig.run(200);
    assertThat(rig.isPaused()).isTrue();
    assertThat(rig.evicted).isEmpty();
  }

  @Test
  void aRefusalIsToldOnceAndTheNextPodGoes() {
    service.bytes = 7 * GIB;
    rig.batch("first", 100).using(0, GIB);
    rig.batch("important", 100).using(0, GIB).pod.getSpec().setPriority(5);
    rig.batch("second", 100).using(0, GIB / 2);
    rig.protectedByABudget.add("first");
    rig.run(150);
    assertThat(rig.evicted).containsExactly("second", "important");
    assertThat(rig.warnings)
        .filteredOn(each -> each.contains("EvictionRefused"))
        .singleElement()
        .asString()
        .contains("use of memory", "its budget forbids it");
  }

  @Test
  void aPodThatTookMoreMemoryBeforeItWasBoundGoesAtOnce() {
    rig.batch("greedy", 100).using(0, 2 * GIB);
    rig.run(3);
    assertThat(rig.evicted).containsExactly("greedy");
  }

  @Test
  void whenLendingEndsTheResourcesGoWithTheLastBorrower() {
    Rig.Guest batch = rig.batch("batch", 500);
    rig.run(2);
    rig.node.getMetadata().getLabels().clear();
    rig.run(1);
    assertThat(rig.offer).isEqualTo(Map.of(Kind.CPU, 500L, Kind.MEMORY, GIB));

    rig.remove(batch);
    service.millicores = 10_000;
    rig.add("own-room", "Burstable", "requests: {cpu: '1'}")
        .using(500, 0)
        .annotated(ColocationNames.QOS_LEVEL, "BE");
    rig.run(70);
    assertThat(rig.offer).isEmpty();
    assertThat(rig.node.getMetadata().getAnnotations()).isEmpty();
    assertThat(rig.evicted).isEmpty();
  }

  @Test
  void theLastGoodConfigurationOutlivesABadOneAndARestart() {
    rig.configure("'overSubscriptionConfig': {'overSubscriptionTypes': 'memory'}");
    rig.run(2);
    for (String broken : Arrays.asList("{", null)) {
      rig.configuration = broken;
      rig.run(2);
      rig.restartAgent();
      rig.run(2);
      assertThat(rig.offer).containsOnlyKeys(Kind.MEMORY);
      assertThat(rig.status())
          .contains("the configuration is invalid, and the last good one stays");
    }
  }

  @Test
  void aNodeWithoutCgroupsLendsNothingAndSaysSo() {
    rig.options.cgroupDirectory = folder.resolve("nowhere");
    rig.run(3);
    assertThat(rig.offer).isEmpty();
    assertThat(rig.warnings).singleElement().asString().contains("there is no cgroup kubepods");
  }

  @Test
  void batchPodsShareLessBandwidthWhileTheServicesSend() {
    rig.batch("one", 100);
    rig.batch("two", 100);
    rig.batch("hosted", 100).pod.getSpec().setHostNetwork(true);
    rig.turnOn(Feature.NETWORK_QOS);
    rig.run(1);
    assertThat(rig.status()).contains("the node has no annotation " + ColocationNames.BANDWIDTH);

    rig.node.getMetadata().getAnnotations().put(ColocationNames.BANDWIDTH, "800");
    rig.run(2);
    assertThat(rig.limits).isEqualTo(Map.of("one", 20_000_000L, "two", 20_000_000L));
    assertThat(rig.warnings).anyMatch(each -> each.startsWith("hosted QosNotApplied"));

    service.bytesSentASecond = 81_000_000;
    rig.run(1);
    assertThat(rig.limits).containsEntry("one", 5_000_000L);

    rig.restartAgent();
    rig.turnOn();
    rig.run(1);
    assertThat(rig.limits).isEmpty();
  }
}
