package io.merapi.translate;

import static io.merapi.translate.Manifests.node;
import static io.merapi.translate.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.merapi.engine.protocol.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageTest {
  private static final String BOUND = "annotations: {pv.kubernetes.io/bind-completed: 'yes'}";
  private static final String IN_ZONE_A =
      "{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}";

  private final Pod user = pod("volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]");
  private final World world =
      new World(
          node("a", "topology.kubernetes.io/zone: a"),
          node("b", "topology.kubernetes.io/zone: b"),
          node("old", "failure-domain.beta.kubernetes.io/zone: a"),
          node("plain", ""),
          storageClass("late", "WaitForFirstConsumer"),
          storageClass("early", "Immediate"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | spec: {}                                      | is not bound yet
          '' | spec: {storageClassName: early}               | is not bound yet
          '' | spec: {storageClassName: late, volumeName: pv} | is not bound yet
          '' | spec: {storageClassName: odd}                 | is not bound, and its StorageClass odd does not exist
          '' | spec: {volumeName: pv}, status: {phase: Lost} | has lost its volume pv
          deletionTimestamp: '2026-01-01T00:00:00Z' | spec: {storageClassName: late} | is being deleted
          annotations: {volume.beta.kubernetes.io/storage-class: early} | spec: {storageClassName: late} | is not bound yet
          annotations: {volume.beta.kubernetes.io/storage-class: ""}    | spec: {storageClassName: late} | is not bound yet
          """)
  void aClaimThatCannotBeUsedIsNamedWithItsTrouble(String metadata, String rest, String trouble) {
    world.put(user, claim("data", metadata, rest));
    assertThat(obstacle()).isEqualTo("needs PersistentVolumeClaim data, which " + trouble);
    assertThat(world.fittingNodes()).isEmpty();
  }

  @Test
  void aPodWaitsForItsClaimAndAgainOnceThatIsGone() {
    PersistentVolumeClaim claim = claim("data", "", "spec: {storageClassName: late}");
    world.put(user);
    assertThat(obstacle()).endsWith("data, which does not exist");
    assertThat(world.put(claim).fittingNodes()).isEqualTo("a b old plain");
    assertThat(world.lastPod().membership().needsVolumes()).isTrue();
    world.remove(claim);
    assertThat(obstacle()).endsWith("data, which does not exist");
  }

  @Test
  void aVolumeThatIsBeingMadeKeepsThePodToItsNode() {
    String selected = "annotations: {volume.kubernetes.io/selected-node: b}";
    world.put(user, claim("data", selected, "spec: {storageClassName: late}"));
    assertThat(world.fittingNodes()).isEqualTo("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                        | a b old plain
          topology.kubernetes.io/zone: a            | a plain
          topology.kubernetes.io/zone: a__b         | a b plain
          failure-domain.beta.kubernetes.io/zone: a | a old plain
          topology.kubernetes.io/region: west       | plain
          topology.kubernetes.io/zone: ""           | a b old plain
          """)
  void theZoneLabelsOfAVolumeBindNodesThatHaveAny(String labels, String nodes) {
    world.put(user, boundClaim(), volume(labels, ""));
    assertThat(world.fittingNodes()).isEqualTo(nodes);
    assertThat(world.lastPod().membership().needsVolumes()).isFalse();
  }

  @Test
  void theAffinityOfAVolumeIsHeldAgainstLabelsAlone() {
    String byName = "{matchFields: [{key: metadata.name, operator: In, values: [b]}]}";
    world.put(user, boundClaim());
    assertThat(world.put(volume("", affinity(IN_ZONE_A))).fittingNodes()).isEqualTo("a");
    assertThat(world.put(volume("", affinity(byName))).fittingNodes()).isEqualTo("a b old plain");
  }

  @Test
  void anEphemeralVolumeNeedsTheClaimThatWasMadeForItsPod() {
    String owned = "ownerReferences: [{controller: true, uid: %s}]";
    String late = "spec: {storageClassName: late}";
    world.put(pod("volumes: [{name: scratch, ephemeral: {}}, {name: other, emptyDir: {}}]"));
    assertThat(obstacle()).endsWith("waiting-scratch, which does not exist");
    world.put(claim("waiting-scratch", owned.formatted("uid-earlier"), late));
    assertThat(obstacle()).endsWith("waiting-scratch, which was not made for this pod");
    world.put(claim("waiting-scratch", owned.formatted("uid-waiting"), late));
    assertThat(world.fittingNodes()).isEqualTo("a b old plain");
  }

  @Test
  void podClaimAndVolumeMayArriveInAnyOrder() {
    assertThat(
            World.inEveryOrder(
                user,
                boundClaim(),
                volume("", affinity(IN_ZONE_A)),
                node("a", "topology.kubernetes.io/zone: a"),
                node("b", "")))
        .extracting(World::fittingNodes)
        .containsOnly("a");
  }

  @Test
  void podClaimAndClassMayArriveInAnyOrder() {
    assertThat(
            World.inEveryOrder(
                user,
                claim("data", "", "spec: {storageClassName: late}"),
                storageClass("late", "WaitForFirstConsumer"),
                node("a", "")))
        .extracting(World::fittingNodes)
        .containsOnly("a");
  }

  @Test
  void aDeletedPodIsNotBroughtBackByItsClaim() {
    world.put(user).remove(user).put(boundClaim());
    assertThat(world.events.getLast()).isEqualTo(new Event.RemovePod("uid-waiting"));
  }

  private String obstacle() {
    return world.lastPod().membership().obstacle();
  }

  private static String affinity(String term) {
    return "nodeAffinity: {required: {nodeSelectorTerms: [%s]}}".formatted(term);
  }

  private static PersistentVolumeClaim boundClaim() {
    return claim("data", BOUND, "spec: {volumeName: pv}");
  }

  private static PersistentVolumeClaim claim(String name, String metadata, String rest) {
    return Manifests.of(PersistentVolumeClaim.class, name, "namespace: team, " + metadata, rest);
  }

  private static PersistentVolume volume(String labels, String spec) {
    return Manifests.of(
        PersistentVolume.class,
        "pv",
        "labels: {%s}".formatted(labels),
        "spec: {claimRef: {namespace: team, name: data}, %s}".formatted(spec));
  }

  private static StorageClass storageClass(String name, String mode) {
    return Manifests.of(StorageClass.class, name, "", "volumeBindingMode: " + mode);
  }
}
