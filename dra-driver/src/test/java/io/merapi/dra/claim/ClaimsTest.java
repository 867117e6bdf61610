package io.merapi.dra.claim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.dra.SimulatedNode;
import io.merapi.dra.device.DeviceName;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.limiter.OwnLimiter;
import io.merapi.gpu.mig.MigEdits;
import io.merapi.gpu.node.ClaimedCards;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kube.Serialization;
import io.merapi.kubelet.ClaimHandler;
import io.merapi.kubelet.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On three simulated A100s, of which the last is in MIG mode. */
class ClaimsTest {
  private static final KubernetesSerialization YAML = Serialization.shared();

  @TempDir Path folder;
  private SimulatedNode node;
  private final Map<String, ResourceClaim> stored = new HashMap<>();
  private final List<Pod> pods = new ArrayList<>();
  private boolean serverIsDown;
  private Checkpoint checkpoint;
  private Claims claims;
  private Recovery recovery;
  private Preparer preparer;

  @BeforeEach
  void start() {
    node = new SimulatedNode(folder, "A100", 3, 1);
    restart();
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void preparingAndUnpreparingCanBeRepeatedAndLeaveNothing() throws IOException {
    allocate("a", "", whole(0), share(1, "4Gi", 30), instance("3g.40gb", 4));

    List<ClaimHandler.Prepared> first = prepare("a");
    restart();
    serverIsDown = true;

    assertThat(prepare("a")).isEqualTo(first).allMatch(device -> device.request().equals("gpu"));
    assertThat(node.machine.instances(2)).containsExactly("3g.40gb@4");
    assertThat(spec("a", 0)).contains("/dev/nvidia0", "limits.d/a1-0").doesNotContain("preload");
    assertThat(spec("a", 1)).contains("/dev/nvidia1", "limits.d/a1-1", "/etc/ld.so.preload");
    assertThat(spec("a", 2)).contains("/dev/nvidia2", "nvidia-cap").doesNotContain("limits");
    assertThat(folder.resolve("limits/a1-1")).hasContent(node.uuid(1) + " 4294967296 30");
    assertThat(new ClaimedCards(node.cdi).heldBy(pods)).hasSize(3);

    unprepare("a");
    unprepare("a");
    assertNothingIsLeft();
  }

  @Test
  void whatOneClaimHoldsIsRefusedToAnotherUntilItIsUnprepared() {
    allocate("a", "", whole(0), share(1, "60Gi", 60), instance("2g.20gb", 2));
    prepare("a");

    assertRefused(whole(0), "claim team/a still has");
    assertRefused(share(0, "1Gi", 0), "claim team/a still has");
    assertRefused(whole(1), "claim team/a still has");
    assertRefused(share(1, "21Gi", 0), "would take 82944 of 81920 MiB");
    assertRefused(share(1, "1Gi", 41), "101 of 100 cores");
    assertRefused(instance("2g.20gb", 2), "claim team/a still has");
    assertRefused(instance("4g.40gb", 0), "4g.40gb");
    allocate("b", "", share(1, "20Gi", 40), instance("3g.40gb", 4));
    prepare("b");

    unprepare("a");
    allocate("c", "", whole(0), instance("4g.40gb", 0));
    prepare("c");
    assertThat(node.machine.instances(2)).containsExactly("4g.40gb@0", "3g.40gb@4");
  }

  @Test
  void aBadClaimIsRefusedWithItsCauseAndLeavesNothing() {
    assertRefused(result("spacer-0-0", ""), "DeviceClass must select by the attribute");
    assertRefused(result("gpu-" + "0".repeat(36), ""), "the node has no card");
    assertRefused(whole(0).replace("pool: gpu-1", "pool: gpu-2"), "is on node gpu-2");
    assertRefused(whole(0).replace("gpu.merapi.io", "nic.io"), "has no device of gpu.merapi.io");
    assertRefused(whole(2), "its MIG mode is on");
    assertRefused(share(0, "1Gi", 101), "cannot give");
    assertRefused(whole(0) + "," + instance("9g.90gb", 0), "9g.90gb");
    assertRefused(instance("1g.10gb", 0).replace("}", "adminAccess: true}"), "adminAccess");
    stored.get("bad").setStatus(null);
    assertThatThrownBy(() -> prepare("bad")).hasMessage("the claim is not allocated");
    stored.get("bad").getMetadata().setUid("successor");
    assertThatThrownBy(() -> prepare("bad")).hasMessage("the claim has been deleted");
    serverIsDown = true;
    assertThatThrownBy(() -> prepare("bad")).hasMessage("cannot read the claim: it is down");

    assertNothingIsLeft();
  }

  @Test
  void aFailedCreationFreesTheClaimsOtherInstancesToo() {
    node.machine.run("cut 2 1g.10gb 0");
    assertRefused(instance("3g.40gb", 4) + "," + instance("2g.20gb", 0), "2g.20gb");
    assertThat(node.machine.instances(2)).containsExactly("1g.10gb@0");

    node.machine.run("destroy 2 0");
    node.machine.run("fail-creation 2 compute");
    assertRefused(instance("3g.40gb", 4), "3g.40gb");
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gpu.merapi.io  | []          | {a: b}                                               | true
          gpu.merapi.io  | [gpu/first] | {}                                                   | true
          gpu.merapi.io  | [nic]       | {a: b}                                               | false
          nic.io         | []          | {a: b}                                               | false
          gpu.nvidia.com | [gpu]       | {kind: GpuConfig, sharing: {strategy: MPS}}          | true
          nic.io         | []          | {apiVersion: v1, kind: ConfigMap, data: x}           | false
          gpu.nvidia.com | [gpu]       | {kind: [], sharing: {strategy: {}}}                  | true
          gpu.nvidia.com | [gpu]       | {kind: VfioDeviceConfig}                             | true
          gpu.nvidia.com | [gpu]       | {kind: GpuConfig, sharing: {strategy: TimeSlicing}}  | false
          """)
  void parametersThatWouldHaveNoEffectAreRefused(
      String driver, String requests, String parameters, boolean refused) {
    String config = "{source: FromClaim, requests: %s, opaque: {driver: %s, parameters: %s}}";
    allocate("a", config.formatted(requests, driver, parameters), whole(0));

    if (refused) {
      assertThatThrownBy(() -> prepare("a")).hasMessageContaining(driver + " in the claim are not");
    } else {
      assertThat(prepare("a")).hasSize(1);
    }
  }

  @Test
  void adminAccessReachesACardBesideItsHolderWithoutALimit() throws IOException {
    String admin = result(DeviceName.share(node.uuid(0)), "adminAccess: true");
    allocate("watcher", "", admin);
    allocate("a", "", share(0, "80Gi", 100));
    allocate("second", "", admin);

    Stream.of("watcher", "a", "second").forEach(this::prepare);

    assertThat(spec("second", 0)).contains("/dev/nvidia0").doesNotContain("preload");
    assertThat(claims.held()).hasSize(1);
  }

  @Test
  void aSickOrExcludedCardTakesNoClaim() {
    allocate("a", "", whole(1));
    Claim claim = ClaimReading.of(stored.get("a"), SimulatedNode.NAME);
    assertThatThrownBy(() -> claims.prepare(claim, node.survey(_ -> Optional.of("it is lent"))))
        .hasMessageEndingWith("is not offered: it is lent");

    node.machine.run("xid 1 119");
    await().pollInterval(Duration.ofMillis(10)).until(() -> !survey().offers(node.uuid(1)));
    assertRefused(whole(1), "has failed: Xid 119");
  }

  @Test
  void aRuntimeWithoutCdiGetsNotEvenAClaimThatWasPreparedBeforeAReboot() {
    allocate("a", "", whole(0));
    prepare("a");
    NodeSurvey sound = survey();
    NodeSurvey withoutCdi =
        new NodeSurvey(
            sound.node(),
            sound.gpus(),
            Map.of(Need.RUNTIME, "CDI is off"),
            sound.excluded(),
            sound.taken(),
            sound.driverEdits(),
            sound.notices());

    assertThatThrownBy(() -> claims.prepare(claims.all().getFirst(), withoutCdi))
        .hasMessage("CDI is off");
    assertThat(claims.all()).hasSize(1);
  }

  @Test
  void aBusyInstanceOutlastsItsClaimOnlyUntilItIsIdle() throws IOException {
    allocate("a", "", instance("1g.10gb", 6));
    prepare("a");
    Process straggler = node.machine.occupyInstance(2, 6);

    unprepare("a");
    assertThat(node.machine.instances(2)).containsExactly("1g.10gb@6");

    straggler.destroyForcibly().onExit().join();
    claims.settle(survey());
    assertNothingIsLeft();
  }

  @Test
  void whileACardIsSickTheOthersAreOpenedOnlyForRealWork() throws IOException {
    allocate("a", "", instance("1g.10gb", 6));
    prepare("a");
    Process straggler = node.machine.occupyInstance(2, 6);
    node.machine.run("xid 1 119");
    await().pollInterval(Duration.ofMillis(10)).until(() -> !survey().offers(node.uuid(1)));
    claims.settle(survey());
    node.borrowed.clear();

    claims.settle(survey());
    assertThat(node.borrowed).isEmpty();

    unprepare("a");
    claims.settle(survey());
    straggler.destroyForcibly().onExit().join();
    claims.settle(survey());
    assertNothingIsLeft();
    assertThat(node.borrowed).containsOnly(node.uuid(2));
  }

  @Test
  void afterARebootInstancesAndSpecsAreMadeAgainUnasked() throws IOException {
    allocate("gone", "", instance("1g.10gb", 0));
    allocate("a", "", share(0, "4Gi", 0), instance("3g.40gb", 4));
    Stream.of("gone", "a").forEach(this::prepare);
    unprepare("gone");
    String share = spec("a", 0);

    node.gpus.release("the node is down");
    node.machine.run("reboot");
    specFiles().forEach(WholeFiles::delete);
    node.gpus.resume();
    await().pollInterval(Duration.ofMillis(10)).until(() -> survey().problems().isEmpty());
    restart();

    assertThat(node.machine.instances(2)).containsExactly("3g.40gb@4");
    assertThat(spec("a", 0)).isEqualTo(share);
    assertThat(spec("a", 1)).contains("nvidia-cap");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{}", "{\"namespace\": \"te", "\0\0\0\0"})
  void aDamagedCheckpointIsSetAsideAndRebuiltWithoutTouchingTheInstance(String damage)
      throws IOException {
    allocate("a", "", whole(0), instance("3g.40gb", 4));
    prepare("a");
    Path record = folder.resolve("claims/a1.json");
    String sound = Files.readString(record);
    String instances = node.machine.run("instances");
    Files.writeString(record, damage);
    for (Path cuts : WholeFiles.list(folder.resolve("cards"))) {
      Files.writeString(cuts, damage);
    }

    restart();

    assertThat(checkpoint.damage()).singleElement().asString().contains("a1.json.damaged");
    assertThat(folder.resolve("claims/a1.json.damaged")).hasContent(damage);
    assertThat(record).hasContent(sound);
    assertThat(node.machine.run("instances")).isEqualTo(instances);
    unprepare("a");
    assertThat(node.machine.instances(2)).isEmpty();
  }

  @Test
  void aLostRecordOutlastsAPassingProblemButAClaimThatWasNeverPreparedIsNotLetIn()
      throws IOException {
    allocate("a", "", whole(0));
    prepare("a");
    String spec = spec("a", 0);
    allocate("new", "", whole(1));
    WholeFiles.delete(folder.resolve("claims/a1.json"));

    restart(node.survey(_ -> Optional.of("it is lent")));

    assertThat(claims.all()).map(Claim::name).containsExactly("a");
    assertThat(spec("a", 0)).isEqualTo(spec);
  }

  @Test
  void whatACrashLeavesWithoutARecordIsCleared() {
    allocate("a", "", share(0, "1Gi", 0), instance("1g.10gb", 6));
    prepare("a");
    WholeFiles.delete(folder.resolve("claims/a1.json"));
    pods.clear();

    restart();

    assertNothingIsLeft();
  }

  @Test
  void aClaimThatTheKubeletForgetsGoesOnceNoPodAndNoAllocationIsLeft() {
    allocate("a", "", instance("1g.10gb", 6));
    prepare("a");
    pods.clear();

    sweepAt(0);
    sweepAt(3);
    stored.clear();
    sweepAt(4);
    assertThat(claims.all()).hasSize(1);

    sweepAt(6);
    assertNothingIsLeft();
  }

  @Test
  void aClaimThatIsAllocatedAnewGivesUpItsOldDevices() {
    allocate("a", "", instance("1g.10gb", 6));
    prepare("a");

    allocate("a", "", instance("7g.80gb", 0));
    prepare("a");

    assertThat(node.machine.instances(2)).containsExactly("7g.80gb@0");
  }

  private void restart() {
    restart(survey());
  }

  /** Forgets all that is not in files, and starts as the driver does. */
  private void restart(NodeSurvey first) {
    checkpoint = new Checkpoint(folder.resolve("claims"));
    claims =
        new Claims(
            SimulatedNode.NAME,
            checkpoint,
            new Instances(node.cutter, _ -> false),
            new Specs(
                node.cdi,
                folder.resolve("limits"),
                new OwnLimiter(folder.resolve("library"), folder.resolve("limiter")),
                new MigEdits(node.machine.procfs())),
            new ClaimedCards(node.cdi));
    ClaimServer server =
        (_, name) -> {
          if (serverIsDown) {
            throw new IllegalStateException("it is down");
          }
          return Optional.ofNullable(stored.get(name));
        };
    recovery = new Recovery(claims, server);
    preparer = new Preparer(claims, server, this::survey, () -> {});
    recovery.restore(pods, first);
    assertThat(claims.settle(survey())).isEmpty();
  }

  private NodeSurvey survey() {
    return node.survey(_ -> Optional.empty());
  }

  /** Stores a claim with these results, and binds a pod that names it. */
  private void allocate(String name, String config, String... results) {
    String claim =
        """
        metadata: {namespace: team, name: %1$s, uid: %1$s1}
        status: {allocation: {devices: {config: [%2$s], results: [%3$s]}}}
        """;
    stored.put(
        name,
        YAML.unmarshal(
            claim.formatted(name, config, String.join(",", results)), ResourceClaim.class));
    String pod = "metadata: {namespace: team}\nspec: {resourceClaims: [{resourceClaimName: %s}]}";
    pods.add(YAML.unmarshal(pod.formatted(name), Pod.class));
  }

  private String whole(int minor) {
    return result(DeviceName.whole(node.uuid(minor)), "");
  }

  private String share(int minor, String memory, int cores) {
    return result(
        DeviceName.share(node.uuid(minor)),
        "consumedCapacity: {memory: %s, cores: '%d'}".formatted(memory, cores));
  }

  private String instance(String profile, int start) {
    return result(DeviceName.instance(node.uuid(2), profile, start), "");
  }

  private static String result(Object device, String more) {
    return "{driver: gpu.merapi.io, pool: gpu-1, request: gpu/first, device: %s, %s}"
        .formatted(device, more);
  }

  private List<ClaimHandler.Prepared> prepare(String name) {
    return preparer.prepare(new ClaimHandler.Reference("team", name, name + "1"));
  }

  private void unprepare(String name) {
    preparer.unprepare(new ClaimHandler.Reference("team", name, name + "1"));
    stored.remove(name);
  }

  private void sweepAt(int minute) {
    recovery.sweep(pods, SimulatedNode.NAME, Instant.EPOCH.plusSeconds(60L * minute));
  }

  private void assertRefused(String results, String cause) {
    allocate("bad", "", results);
    assertThatThrownBy(() -> prepare("bad"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(cause);
  }

  private void assertNothingIsLeft() {
    assertThat(node.machine.instances(2)).isEmpty();
    assertThat(specFiles()).containsExactly(node.cdi.resolve("merapi.io-dra_driver.json"));
    assertThat(WholeFiles.list(folder.resolve("claims"))).isEmpty();
    assertThat(WholeFiles.list(folder.resolve("limits"))).isEmpty();
    assertThat(new ClaimedCards(node.cdi).heldBy(pods)).isEmpty();
  }

  private Stream<Path> specFiles() {
    return WholeFiles.list(node.cdi).stream().filter(file -> file.toString().endsWith(".json"));
  }

  private String spec(String claim, int part) throws IOException {
    return Files.readString(node.cdi.resolve("merapi.io-dra_%s1-%d.json".formatted(claim, part)));
  }
}
