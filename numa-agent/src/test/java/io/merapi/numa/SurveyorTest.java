package io.merapi.numa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails;
import io.merapi.api.numa.NumaDetails.DeviceGroup;
import io.merapi.api.numa.NumaDetails.Holder;
import io.merapi.api.numa.NumaDetails.MemoryBlock;
import io.merapi.api.numa.NumatopologySpec.ContainerAllocation;
import io.merapi.kubelet.PodResources;
import io.merapi.kubelet.UnixSockets;
import io.merapi.kubelet.wire.resources.Allocatable;
import io.merapi.kubelet.wire.resources.ContainerEntry;
import io.merapi.kubelet.wire.resources.Devices;
import io.merapi.kubelet.wire.resources.Everything;
import io.merapi.kubelet.wire.resources.NumaNode;
import io.merapi.kubelet.wire.resources.Place;
import io.merapi.kubelet.wire.resources.PodEntry;
import io.merapi.kubelet.wire.resources.PodList;
import io.merapi.kubelet.wire.resources.PodResourcesListerGrpc;
import io.merapi.numa.report.LivePod;
import io.merapi.numa.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The states that a kubelet passes through too quickly for a test on a real one to catch. */
class SurveyorTest {
  private static final String GPU = "nvidia.com/gpu";

  @TempDir Path root;
  private final List<LivePod> live = new ArrayList<>();
  private final PodList.Builder listed = PodList.newBuilder();
  private final Allocatable.Builder supply = Allocatable.newBuilder();
  private final Map<String, Long> capacity = new HashMap<>(Map.of(GPU, 2L));
  private Runnable whileListing = () -> {};
  private Snapshot host;
  private Server kubelet;
  private PodResources client;
  private Surveyor surveyor;
  private @Nullable NumaDetails previous;

  @BeforeEach
  void start() throws IOException {
    host = new Snapshot(root).twoSockets().kubelet(1, "--config=/k.yaml");
    host.write("k.yaml", Snapshot.HEADING + "cpuManagerPolicy: static\nkubeReserved: {cpu: 1}");
    savedCpus("");
    supply
        .addAllCpus(List.of(0L, 1L, 2L, 3L, 4L, 5L, 6L))
        .addDevices(gpu("a", 0))
        .addDevices(gpu("b", 8));
    list("agent");
    Path directory = root.resolve("var/lib/kubelet");
    kubelet =
        UnixSockets.serve(
            Files.createDirectory(directory.resolve("pod-resources")).resolve("kubelet.sock"),
            new PodResourcesListerGrpc.PodResourcesListerImplBase() {
              @Override
              public void getAllocatableResources(
                  Everything request, StreamObserver<Allocatable> reply) {
                answer(reply, supply.build());
              }

              @Override
              public void list(Everything request, StreamObserver<PodList> reply) {
                whileListing.run();
                answer(reply, listed.build());
              }
            });
    client = new PodResources(directory);
    Options options = new Options();
    options.hostRoot = root;
    surveyor = new Surveyor(options, client, () -> List.copyOf(live));
  }

  @AfterEach
  void stop() {
    client.close();
    kubelet.shutdownNow();
  }

  @Test
  void whatInitContainersKeepIsCountedAndWhatEndedPodsLeftIsNot() {
    admit("web");
    list("web", 1L);
    savedCpus("'web': {'main': '1', 'init': '1-2'}, 'ended': {'main': '3'}");
    savedDevice("web", "init", "b");
    host.write(
        "var/lib/kubelet/memory_manager_state",
        "{'entries': {'web': {'init': [{'numaAffinity': [8], 'type': 'memory', 'size': 64}]}}}"
            .replace('\'', '"'));

    Report report = survey();

    assertThat(free(report)).isEqualTo("0,3-6");
    assertThat(report.details().reservedCpus()).hasToString("7");
    assertThat(report.details().pods())
        .containsExactly(
            new Holder(
                "web",
                "team",
                "web",
                IdSet.of(1, 2),
                Map.of(GPU, List.of("b")),
                List.of(new MemoryBlock("memory", 64, IdSet.of(8)))));
    assertThat(report.spec().podAllocations().getFirst().containerAllocations())
        .containsExactly(
            new ContainerAllocation("init", Map.of("cpu", "1-2")),
            new ContainerAllocation("main", Map.of("cpu", "1")));
  }

  /** C50. The free set is never adjusted by a difference, so no order of events can skew it. */
  @Test
  void onePodEndsAsAnotherIsAdmitted() {
    admit("old");
    list("old", 0L, 4L);
    savedCpus("'old': {'main': '0,4'}");
    assertThat(survey().freeCpus()).isEqualTo(Map.of(0, 2, 8, 3));

    live.clear();
    listed.removePods(1);
    list("new", 2L);
    whileListing = () -> admit("new");
    Report halfway = survey();
    assertThat(halfway.details().pods()).isEmpty();
    assertThat(halfway.freeCpus()).isEqualTo(Map.of(0, 4, 8, 3));

    whileListing = () -> {};
    listed.removePods(1);
    list("new", 2L, 6L);
    assertThat(survey().freeCpus()).isEqualTo(Map.of(0, 4, 8, 1));
  }

  @Test
  void aForceDeletedPodKeepsItsCpusThoughAnotherHasItsName() {
    admit("web");
    list("web", 1L);
    list("web", 2L);
    savedCpus("'deleted': {'main': '2'}, 'web': {'main': '1'}");

    assertThat(survey().details().pods())
        .extracting(holder -> holder.uid() + " " + holder.cpus())
        .containsExactlyInAnyOrder("web 1", "null 2");
  }

  @Test
  void aKubeletThatIsStartingOrDownChangesNothing() throws IOException, InterruptedException {
    admit("web");
    list("web", 1L);
    list("unmirrored", 2L);
    savedCpus("'web': {'main': '1'}, 'static': {'main': '2'}");
    savedDevice("ended", "main", "b");
    Report before = survey();
    assertThat(free(before)).isEqualTo("0,3-6");

    listed.clear();
    assertThat(survey()).isEqualTo(before);

    kubelet.shutdownNow().awaitTermination();
    Files.delete(root.resolve("proc/700/stat"));
    assertThat(survey()).isEqualTo(before);
    assertThat(surveyor.kubeletAnswers()).isFalse();

    Files.delete(root.resolve("var/lib/kubelet/cpu_manager_state"));
    assertThatThrownBy(this::survey).hasMessageContaining("no cpu_manager_state");
  }

  @Test
  void theLastPodsDevicesAreFreedThoughTheCheckpointKeepsThem() {
    admit("web");
    savedDevice("web", "main", "b");
    assertThat(survey().details().pods()).hasSize(1);

    live.clear();
    listed.clear();
    assertThat(survey().details().pods()).isEmpty();
  }

  @Test
  void aCheckpointThatCannotBeReadLeavesTheList() {
    admit("web");
    list("web", 1L);
    host.write("var/lib/kubelet/cpu_manager_state", "{");

    assertThat(free(survey())).isEqualTo("0,2-6");
  }

  @Test
  void anEditCountsFromTheKubeletsNextStart() {
    survey();
    host.write("k.yaml", Snapshot.HEADING + "topologyManagerPolicy: restricted");
    assertThat(survey().spec().policies()).containsEntry("TopologyManagerPolicy", "none");

    host.kubelet(2, "--config=/k.yaml");
    assertThat(survey().spec().policies()).containsEntry("TopologyManagerPolicy", "restricted");

    host.kubelet(3, "--config=/etc/elsewhere.yaml");
    assertThatThrownBy(this::survey).hasMessageContainingAll("/etc/elsewhere.yaml", "configPaths");
  }

  @Test
  void aDeviceIsUnhealthyWhileTheNodeCountsItAndThenGone() {
    supply.addDevices(gpu("a", 8));
    survey();
    DeviceGroup onBoth = new DeviceGroup(IdSet.of(0, 8), List.of("a"), List.of());

    supply.removeDevices(1);
    assertThat(survey().details().devices().get(GPU))
        .containsExactly(onBoth, new DeviceGroup(IdSet.of(8), List.of(), List.of("b")));

    capacity.put(GPU, 1L);
    assertThat(survey().details().devices().get(GPU)).containsExactly(onBoth);
  }

  @Test
  void resourcesWithNoNumaNodesOrTooManyDevicesAreNotListed() {
    supply.addDevices(Devices.newBuilder().setResourceName("x.io/anywhere").addIds("one"));
    supply.addDevices(
        gpu("first", 0)
            .setResourceName("x.io/mebibyte")
            .addAllIds(IntStream.range(0, 9000).mapToObj(id -> "unit-" + id).toList()));

    NumaDetails details = survey().details();

    assertThat(details.devices()).containsOnlyKeys(GPU);
    assertThat(details.omittedResources()).containsExactly("x.io/mebibyte");
  }

  private Report survey() {
    Report report = surveyor.survey(capacity, previous);
    previous = report.details();
    return report;
  }

  private void admit(String name) {
    live.add(new LivePod(name, name, "team", name, true, true));
  }

  private void list(String name, Long... cpus) {
    listed.addPods(
        PodEntry.newBuilder()
            .setNamespace("team")
            .setName(name)
            .addContainers(ContainerEntry.newBuilder().setName("main").addAllCpus(List.of(cpus))));
  }

  private void savedCpus(String entries) {
    host.write(
        "var/lib/kubelet/cpu_manager_state",
        ("{'policyName': 'static', 'defaultCpuSet': '0,3-7', 'entries': {" + entries + "}}")
            .replace('\'', '"'));
  }

  private void savedDevice(String uid, String container, String id) {
    host.write(
        "var/lib/kubelet/device-plugins/kubelet_internal_checkpoint",
        """
        {"Data": {"PodDeviceEntries": [{"PodUID": "%s", "ContainerName": "%s", "ResourceName": "%s",
          "DeviceIDs": {"8": ["%s"]}, "AllocResp": ""}]}, "Checksum": 1}
        """
            .formatted(uid, container, GPU, id));
  }

  private static Devices.Builder gpu(String id, int numa) {
    return Devices.newBuilder()
        .setResourceName(GPU)
        .addIds(id)
        .setPlace(Place.newBuilder().addNodes(NumaNode.newBuilder().setId(numa)));
  }

  private static @Nullable String free(Report report) {
    return Objects.requireNonNull(report.spec().numares().get("cpu")).allocatable();
  }

  private static <T> void answer(StreamObserver<T> reply, T value) {
    reply.onNext(value);
    reply.onCompleted();
  }
}
