package io.merapi.colocation;

import static io.merapi.colocation.Rig.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.config.Feature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the agent writes, under each version and driver. */
@ParameterizedClass
@EnumSource(Tree.Layout.class)
class TendingTest {
  private final Path folder;
  private final Rig rig;
  private final Tree tree;
  private final Rig.Guest service;
  private final Rig.Guest batch;

  TendingTest(Tree.Layout layout, @TempDir Path folder) {
    this.folder = folder;
    rig = new Rig(folder, layout);
    tree = rig.tree;
    service =
        rig.add(
            "service",
            "Guaranteed",
            "requests: {cpu: '2', memory: 1000M}, limits: {cpu: '2', memory: 1000M}");
    Stream.of(service.cgroup, service.container)
        .forEach(each ->
            tree.write(
                each,
                tree.either("cpu.cfs_quota_us", "cpu.max"),
                tree.either("200000", "200000 100000")));
    batch = rig.batch("batch", 3000);
  }

  @Test
  void aBorrowerIsHeldToItsAmountsWhateverIsTurnedOff() {
    rig.node.getMetadata().getLabels().clear();
    Map<String, String> before = tree.snapshot();
    rig.run(1);
    for (String cgroup : List.of(batch.cgroup, batch.container)) {
      assertThat(tree.quotaOf(cgroup)).isEqualTo(300_000);
      assertThat(tree.read(cgroup, tree.either("memory.limit_in_bytes", "memory.max")))
          .isEqualTo("" + GIB);
    }
    assertThat(changedSince(before)).hasSize(4);
  }

  @Test
  void aPodIsBoundBeforeItsStatusNamesItsContainerUnlessOneHasNoBound() {
    batch.pod.getStatus().getContainerStatuses().clear();
    rig.run(1);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(300_000);

    batch.pod.getSpec().getContainers().add(new ContainerBuilder().withName("sidecar").build());
    rig.run(1);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(-1);
  }

  @Test
  void onlyThePodsBelowTheGivenRootAreTended() {
    rig.options.kubeCgroupRoot = "/system.slice";
    rig.run(1);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(-1);

    rig.options.kubeCgroupRoot = "/" + tree.root();
    rig.run(1);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(300_000);
  }

  @Test
  void aPodKeepsWhatItsInitContainerBorrowed() {
    batch
        .pod
        .getSpec()
        .getInitContainers()
        .add(
            Rig.parse(
                "{name: fetch, resources: {requests: {kubernetes.io/batch-memory: 4Gi}}}",
                Container.class));
    rig.run(1);
    assertThat(tree.read(batch.cgroup, tree.either("memory.limit_in_bytes", "memory.max")))
        .isEqualTo("" + 4 * GIB);
  }

  @Test
  void aLimitOfTheWholePodIsNeverRaised() {
    batch.pod.getSpec().setResources(Rig.parse("{limits: {cpu: '1'}}", ResourceRequirements.class));
    Resident.trim(batch.pod);
    Map<String, String> before = tree.snapshot();
    rig.turnOn(Feature.CPU_THROTTLING);
    rig.run(2);
    assertThat(changedSince(before)).noneMatch(path -> path.contains(batch.cgroup + "/cpu."));
  }

  @Test
  void underVersion1AContainerWithALimitCanStartInAThrottledPod() {
    Rig.Guest limited =
        rig.add("limited", "Burstable", "limits: {cpu: '3'}")
            .annotated(ColocationNames.QOS_LEVEL, "BE");
    service.using(6000, 0);
    rig.turnOn(Feature.CPU_THROTTLING);
    rig.run(2);
    assertThat(tree.quotaOf(limited.container)).isEqualTo(100_000);
    assertThat(tree.quotaOf(limited.cgroup)).isEqualTo(tree.layout().isVersion2() ? 100_000 : -1);
  }

  @Test
  void aBurstMakesWayForALowerLimit() {
    service.annotated(ColocationNames.BURST, "true");
    rig.turnOn(Feature.CPU_BURST);
    rig.run(1);
    service
        .pod
        .getSpec()
        .getContainers()
        .getFirst()
        .setResources(Rig.parse("{limits: {cpu: '1'}}", ResourceRequirements.class));
    rig.run(1);
    assertThat(List.of(service.cgroup, service.container))
        .map(each -> tree.read(each, tree.either("cpu.cfs_burst_us", "cpu.max.burst")))
        .containsOnly("100000");
  }

  @Test
  void everyFeatureIsRestoredByALaterAgentAndOnlyPodsAreWritten() {
    rig.run(1);
    Map<String, String> before = tree.snapshot();
    service.using(7000, 0).annotated(ColocationNames.BURST, "true");
    rig.configurations.add(memoryRule("all", "{}", "highRatio: 90, lowRatio: 50, minRatio: 10"));
    rig.turnOn(Feature.values());
    rig.run(3);
    assertThat(changedSince(before))
        .hasSizeGreaterThan(5)
        .allMatch(path -> path.contains(service.cgroup + "/") || path.contains(batch.cgroup + "/"));

    rig.restartAgent();
    rig.turnOn();
    rig.run(1);
    assertThat(tree.snapshot()).isEqualTo(before);
  }

  @Test
  void aBatchPodIsIdleAndGetsItsWeightBackAfterwards() {
    String weight = tree.either("cpu.shares", "cpu.weight");
    String original = tree.read(batch.cgroup, weight);
    rig.turnOn(Feature.CPU_QOS);
    rig.run(1);
    assertThat(tree.read(batch.cgroup, "cpu.idle")).isEqualTo("1");
    assertThat(tree.read(service.cgroup, "cpu.idle")).isEqualTo("0");

    tree.write(batch.cgroup, weight, "what the kernel makes of it");
    batch.annotated(ColocationNames.QOS_LEVEL, "LS");
    rig.run(1);
    assertThat(tree.read(batch.cgroup, weight)).isEqualTo(original);
  }

  @Test
  void anOldKernelIsReportedAndGivesTheLeastWeight() throws IOException {
    tree.removeEverywhere("cpu.idle");
    tree.removeEverywhere(tree.either("cpu.cfs_burst_us", "cpu.max.burst"));
    service.annotated(ColocationNames.BURST, "true");
    Set<String> files = tree.snapshot().keySet();
    rig.turnOn(Feature.CPU_QOS, Feature.CPU_BURST);
    rig.run(3);
    assertThat(tree.read(batch.cgroup, tree.either("cpu.shares", "cpu.weight")))
        .isEqualTo(tree.either("2", "1"));
    assertThat(rig.status())
        .contains(
            "\"cpuBurst\":\"unsupported\"", "\"cpuQos\":\"partial\"", "the kernel has no cpu.idle");
    assertThat(rig.warnings).hasSize(2);
    assertThat(tree.snapshot().keySet()).isEqualTo(files);
  }

  @Test
  void theLevelsOfOpenEulerAreUsedWhereTheyExist() {
    for (String cgroup :
        List.of(tree.root(), service.cgroup, service.container, batch.cgroup, batch.container)) {
      tree.write(cgroup, "cpu.qos_level", 0);
      tree.write(cgroup, "memory.qos_level", 0);
    }
    service.annotated(ColocationNames.QOS_LEVEL, "LC");
    rig.turnOn(Feature.CPU_QOS, Feature.MEMORY_QOS);
    rig.run(1);
    assertThat(List.of(service.container, batch.cgroup, batch.container))
        .map(each -> tree.read(each, "cpu.qos_level") + " " + tree.read(each, "memory.qos_level"))
        .containsExactly("2 0", "-1 -1", "-1 -1");
  }

  @Test
  void aBurstIsAtMostTheQuota() {
    String file = tree.either("cpu.cfs_burst_us", "cpu.max.burst");
    rig.turnOn(Feature.CPU_BURST);
    service.annotated(ColocationNames.BURST, "true");
    Map.of("50000", "50000", "999999", "200000", "0", "200000", "soon", "0")
        .forEach((asked, given) -> {
          service.annotated(ColocationNames.BURST_TIME, asked);
          rig.run(1);
          assertThat(List.of(service.cgroup, service.container))
              .map(each -> tree.read(each, file))
              .containsOnly(given);
        });
    assertThat(rig.warnings)
        .singleElement()
        .asString()
        .startsWith("service FieldIgnored: the pod gets no burst");
  }

  @Test
  void throttlingBitesAtOnceAndLetsGoSlowly() {
    Rig.Guest small = rig.batch("small", 1000).using(1000, 0);
    rig.turnOn(Feature.CPU_THROTTLING);
    service.using(1000, 0);
    rig.run(2);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(300_000);

    service.using(6000, 0);
    rig.run(1);
    assertThat(List.of(batch.cgroup, batch.container, small.cgroup))
        .map(tree::quotaOf)
        .containsExactly(150_000L, 150_000L, 50_000L);

    service.using(0, 0);
    rig.run(10);
    assertThat(tree.quotaOf(batch.cgroup)).isBetween(160_000L, 170_000L);
    rig.run(70);
    assertThat(tree.quotaOf(batch.cgroup)).isEqualTo(300_000);
    assertThat(tree.quotaOf(service.cgroup)).isEqualTo(200_000);
  }

  @Test
  void theMemoryOfBatchPodsIsTakenFirst() {
    rig.turnOn(Feature.MEMORY_QOS);
    rig.run(1);
    if (tree.layout().isVersion2()) {
      assertThat(List.of(service.cgroup, service.container, batch.cgroup))
          .map(each -> tree.read(each, "memory.low"))
          .containsExactly("1000000000", "1000000000", "0");
      assertThat(rig.status()).contains("has a memory.low of 0");
    } else {
      assertThat(tree.read(batch.cgroup, "memory.soft_limit_in_bytes")).isEqualTo("0");
      assertThat(tree.read(service.cgroup, "memory.soft_limit_in_bytes")).hasSizeGreaterThan(10);
    }
  }

  @Test
  void theNewestValidColocationConfigurationCounts() {
    rig.configurations.add(memoryRule("1", "{}", "highRatio: 10"));
    rig.configurations.add(
        memoryRule(
            "2", "{matchLabels: {app: service}}", "highRatio: 90, lowRatio: 50, minRatio: 10"));
    rig.configurations.add(
        memoryRule("3", "{matchExpressions: [{key: app, operator: Near}]}", "highRatio: 20"));
    rig.turnOn(Feature.MEMORY_QOS_V2);
    rig.run(2);
    assertThat(rig.warnings)
        .filteredOn(each -> each.startsWith("3 FieldIgnored: it selects no pod"))
        .hasSize(1);
    if (tree.layout().isVersion2()) {
      assertThat(List.of("high", "low", "min"))
          .map(each -> tree.read(service.container, "memory." + each))
          .containsExactly("900000000", "500000000", "100000000");
      assertThat(tree.read(batch.container, "memory.high")).isEqualTo("" + GIB / 100 * 10);
    } else {
      assertThat(rig.status()).contains("memoryQosV2 has no effect: the kernel has no memory.high");
    }
  }

  @Test
  void whatAnotherHasWrittenSinceIsWhatComesBack() {
    String file = tree.either("cpu.cfs_burst_us", "cpu.max.burst");
    service.annotated(ColocationNames.BURST, "true");
    rig.turnOn(Feature.CPU_BURST);
    rig.run(1);
    tree.write(service.cgroup, file, 7);
    rig.run(1);
    assertThat(tree.read(service.cgroup, file)).isEqualTo("200000");
    tree.write(service.container, file, 8);
    rig.turnOn();
    rig.run(1);
    assertThat(List.of(service.cgroup, service.container))
        .map(each -> tree.read(each, file))
        .containsExactly("7", "8");
  }

  @Test
  void neitherAnIdNorALinkLeadsOutOfThePod() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside"), "untouched");
    Path limit = tree.fileOf(batch.cgroup, tree.either("memory.limit_in_bytes", "memory.max"));
    Files.delete(limit);
    Files.createSymbolicLink(limit, outside);
    batch
        .pod
        .getStatus()
        .getContainerStatuses()
        .getFirst()
        .setContainerID("containerd://../../../system.slice");
    rig.batch("climber", 1).pod.getMetadata().setUid("/../../system.slice");
    Map<String, String> before = tree.snapshot();
    rig.run(1);
    assertThat(changedSince(before))
        .singleElement()
        .asString()
        .endsWith(batch.cgroup + tree.either("/cpu.cfs_quota_us", "/cpu.max"));
  }

  private List<String> changedSince(Map<String, String> before) {
    return tree.snapshot().entrySet().stream()
        .filter(file -> !file.getValue().equals(before.get(file.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static ColocationConfiguration memoryRule(String name, String selector, String ratios) {
    return Rig.parse(
        "{metadata: {name: '%1$s', uid: '%1$s', namespace: test, creationTimestamp: '%1$s'}, spec: {selector: %2$s, memoryQos: {%3$s}}}"
            .formatted(name, selector, ratios),
        ColocationConfiguration.class);
  }
}
