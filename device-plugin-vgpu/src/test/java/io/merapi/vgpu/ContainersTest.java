package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.CdiGuard;
import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.limiter.Limiter;
import io.merapi.gpu.limiter.OptOut;
import io.merapi.gpu.plugin.container.Allocations;
import io.merapi.gpu.plugin.container.Containers;
import io.merapi.gpu.plugin.container.Holders;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.gpu.plugin.settings.Units;
import io.merapi.kubelet.PodResources;
import io.merapi.kubelet.RefusedException;
import io.merapi.kubelet.UnixSockets;
import io.merapi.kubelet.wire.resources.ContainerEntry;
import io.merapi.kubelet.wire.resources.Devices;
import io.merapi.kubelet.wire.resources.Everything;
import io.merapi.kubelet.wire.resources.PodEntry;
import io.merapi.kubelet.wire.resources.PodList;
import io.merapi.kubelet.wire.resources.PodResourcesListerGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The test plays the kubelet and the runtime: it makes the calls, and reads the specs by name. */
class ContainersTest {
  private static final long MIB = 1 << 20;

  @TempDir Path folder;
  private final Map<Set<String>, PodEntry> holdings = new ConcurrentHashMap<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final List<Runnable> earlyWork = new ArrayList<>();
  private FakeNode node;
  private Server kubelet;
  private PodResources podResources;
  private Containers containers;
  private Runnable duringRead = () -> {};
  private Runnable duringSurvey = () -> {};

  private record Admitted(Set<String> ids, List<String> cdiDevices) {}

  @BeforeEach
  void start() throws IOException {
    node = new FakeNode(folder);
    kubelet =
        UnixSockets.serve(
            Files.createDirectory(folder.resolve("pod-resources")).resolve("kubelet.sock"),
            new PodResourcesListerGrpc.PodResourcesListerImplBase() {
              @Override
              public void list(Everything request, StreamObserver<PodList> reply) {
                reply.onNext(
                    PodList.newBuilder().addAllPods(List.copyOf(holdings.values())).build());
                reply.onCompleted();
              }
            });
    podResources = new PodResources(folder);
    // On a busy machine, loading gRPC's classes can outlast the first call's deadline.
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .ignoreExceptions()
        .untilAsserted(podResources::list);
    WholeFiles.write(folder.resolve("image/limiter.so"), "first");
    restart();
  }

  @AfterEach
  void stop() {
    podResources.close();
    kubelet.shutdownNow();
  }

  @Test
  void twentyPodsAtOnceEachGetTheirOwnGrant() throws Exception {
    List<Admitted> wave = new ArrayList<>();
    for (int at = 0; at < 20; at++) {
      wave.add(
          admit(
              node.bind("pod-" + at, "GPU-%d,NVIDIA,%d,%d:".formatted(at % 2, 100 + at, at)),
              "c0",
              at));
    }
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      earlyWork.forEach(threads::execute);
      wave.reversed()
          .forEach(container -> threads.execute(() -> containers.prepare(container.ids())));
    }

    for (int at = 0; at < 20; at++) {
      assertThat(limits(wave.get(at)))
          .isEqualTo("GPU-%d %d %d\n".formatted(at % 2, (100 + at) * MIB, at));
      assertThat(edits(wave.get(at)))
          .contains("/dev/nvidia" + at % 2, "/dev/nvidiactl")
          .doesNotContain("/dev/nvidia" + (1 - at % 2));
    }
  }

  @Test
  void containersWithoutAGpuDoNotShiftTheGrants() throws IOException {
    Pod pod = node.bind("pod", "GPU-0,NVIDIA,100,0:;GPU-1,NVIDIA,200,5:GPU-0,NVIDIA,200,5:");
    pod.getSpec().getContainers().add(1, new ContainerBuilder().withName("plain").build());

    assertThat(start(admit(pod, "c1", 1, 2)))
        .isEqualTo("GPU-0 %1$d 5\nGPU-1 %1$d 5\n".formatted(200 * MIB));
    assertThat(start(admit(pod, "c0", 0))).isEqualTo("GPU-0 " + 100 * MIB + " 0\n");
  }

  @Test
  void aContainerGetsTheSameGrantAfterARebootWithoutAskingAnyone() throws IOException {
    node.deviceConfig = "nvidia: {gpuMemoryFactor: 10}";
    Admitted container = admit(node.bind("pod", "GPU-0,NVIDIA,100,0:"), "c0", 0);
    assertThat(start(container)).isEqualTo("GPU-0 " + 1000 * MIB + " 0\n");

    new CdiDirectory(folder.resolve("cdi"), "merapi.io/vgpu").keepOnly(Set.of());
    WholeFiles.write(folder.resolve("allocations/cut-short.json"), "");
    node.deviceConfig = null;
    holdings.clear();
    restart();
    assertThat(start(container)).isEqualTo("GPU-0 " + 1000 * MIB + " 0\n");
  }

  /** Never change these texts: they are what nodes have on disk. */
  @Test
  void theFilesOfTheFirstReleaseStillOpen() throws IOException {
    WholeFiles.write(
        folder.resolve("allocations/c1.json"),
        """
        {"name": "c1", "devices": ["share-7"], "holder": {"namespace": "team", "pod": "web", "podUid": "u", "container": "main",
         "limits": [{"card": "GPU-1", "memoryBytes": 4294967296, "cores": 30}], "optsOut": false}}
        """);
    WholeFiles.write(
        folder.resolve("settings.json"),
        """
        {"units": {"names": {"number": "a.io/n", "memory": "a.io/m", "percentage": "a.io/p", "cores": "a.io/c"}, "memoryFactor": 10},
         "shares": 4, "cores": 50, "mig": false, "filtered": ["0"]}
        """);
    node.deviceConfig = "broken";
    restart();

    assertThat(start(new Admitted(Set.of("share-7"), List.of("merapi.io/vgpu=c1"))))
        .isEqualTo("GPU-1 4294967296 30\n");
    assertThat(node.survey().settings())
        .isEqualTo(
            new Settings(
                new Units(new VgpuResources("a.io/n", "a.io/m", "a.io/p", "a.io/c"), 10),
                4,
                50,
                false,
                Set.of("0"),
                List.of()));
  }

  @Test
  void aDamagedRecordIsSetAsideAndMadeAgainFromTheKubeletAndThePod() throws IOException {
    Admitted first = admit(node.bind("first", "GPU-0,NVIDIA,100,0:"), "c0", 0);
    Admitted second = admit(node.bind("second", "GPU-1,NVIDIA,200,0:"), "c0", 1);
    start(first);
    start(second);
    Path records = folder.resolve("allocations");
    WholeFiles.list(records).forEach(file -> WholeFiles.write(file, "null"));
    restart();
    restart();

    assertThat(containers.heldDevices(node.survey())).containsOnly("share-0", "share-1");
    assertThat(start(second)).isEqualTo("GPU-1 " + 200 * MIB + " 0\n");
    assertThat(start(first)).isEqualTo("GPU-0 " + 100 * MIB + " 0\n");
    assertThat(WholeFiles.list(records))
        .filteredOn(file -> file.toString().endsWith(".damaged"))
        .hasSize(2);

    node.pods.clear();
    containers.sweep(List.of());
    assertThat(records).isEmptyDirectory();
  }

  @Test
  void aContainerOfTheMigDaemonKeepsItsDevicesAndMayRestartButNoNewOneStarts() {
    String grant = "GPU-0[1g.10gb@0-0],NVIDIA,9984,14:";
    Admitted inherited = admit(node.bind("inherited", grant), "c0", 17);
    WholeFiles.list(folder.resolve("allocations")).forEach(WholeFiles::delete);
    restart();

    assertThat(containers.heldDevices(node.survey())).containsOnly("share-17");
    containers.prepare(inherited.ids());

    Admitted late = admit(node.bind("late", grant), "c0", 1);
    assertThatThrownBy(() -> containers.prepare(late.ids()))
        .hasMessageContaining("its grant is for a MIG instance");
  }

  @Test
  void aSuccessorWithTheSameNameAndDevicesGetsItsOwnGrant() throws IOException {
    Admitted first = admit(node.bind("pod", "GPU-0,NVIDIA,100,0:"), "c0", 0);
    start(first);

    Admitted second = admit(node.bind("pod", "GPU-1,NVIDIA,200,0:"), "c0", 0);
    assertThat(start(second)).isEqualTo("GPU-1 " + 200 * MIB + " 0\n");
    assertThat(spec(first.cdiDevices().getLast())).doesNotExist();
  }

  @Test
  void devicesThatChangeHandsDuringTheInquiryGiveNothingToTheFormerHolder() throws IOException {
    Admitted first = admit(node.bind("pod", "GPU-0,NVIDIA,100,0:"), "c0", 0);
    duringRead = () -> admit(node.bind("pod", "GPU-1,NVIDIA,200,0:"), "c0", 0);

    assertThatThrownBy(() -> start(first)).hasMessageContaining("gone to another container");
    assertThat(spec(first.cdiDevices().getLast())).doesNotExist();
  }

  @Test
  void aRefusedContainerIsToldWhyAndHoldsUpNoOther() throws IOException {
    Pod unscheduled = node.bind("unscheduled", "GPU-0,NVIDIA,100,0:");
    unscheduled.getMetadata().getAnnotations().clear();
    Pod withInit = node.bind("init", "GPU-0,NVIDIA,100,0:");
    withInit
        .getSpec()
        .setInitContainers(
            List.of(
                new ContainerBuilder(withInit.getSpec().getContainers().getFirst())
                    .withName("setup")
                    .build()));
    node.faults.put("GPU-1", "Xid 119");

    assertThatThrownBy(() -> start(admit(unscheduled, "c0", 0)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("Merapi did not schedule it");
    assertThatThrownBy(() -> start(admit(withInit, "c0", 1)))
        .hasMessageContaining("init container setup asks for a vGPU");
    assertThatThrownBy(() -> start(admit(node.bind("sick", "GPU-1,NVIDIA,1,0:"), "c0", 2)))
        .hasMessageContaining("card GPU-1 has failed: Xid 119");
    assertThat(start(admit(node.bind("sound", "GPU-0,NVIDIA,1,0:"), "c0", 3))).startsWith("GPU-0");
    assertThat(containers.refusals()).isEqualTo(3);
  }

  @Test
  void anExcludedCardServesOnlyTheContainersThatHaveIt() throws IOException {
    Admitted old = admit(node.bind("old", "GPU-0,NVIDIA,1,0:"), "c0", 0);
    start(old);
    node.nodeConfig =
        "{\"nodeconfig\": [{\"name\": \"gpu-1\", \"filterdevices\": {\"uuid\": [\"GPU-0\"]}}]}";

    assertThat(start(old)).startsWith("GPU-0");
    assertThatThrownBy(() -> start(admit(node.bind("new", "GPU-0,NVIDIA,1,0:"), "c0", 1)))
        .hasMessageContaining("filterdevices names it");
  }

  @Test
  void filesGoWithTheirPodButNotBecauseTheWatchLags() throws IOException {
    Pod pod = node.bind("pod", "GPU-0,NVIDIA,1,0:");
    Admitted container = admit(pod, "c0", 0);
    start(container);
    assertThat(containers.sweep(List.of())).isFalse();

    pod.getStatus().setPhase("Failed");
    assertThat(containers.sweep(List.of())).isTrue();
    assertThat(spec(container.cdiDevices().getLast())).doesNotExist();
    assertThat(folder.resolve("allocations")).isEmptyDirectory();
  }

  @Test
  void nothingIsMadeReadyAgainForAPodThatHasEndedMeanwhile() throws IOException {
    Pod pod = node.bind("pod", "GPU-0,NVIDIA,1,0:");
    start(admit(pod, "c0", 0));
    containers.renew(_ -> true);
    pod.getStatus().setPhase("Succeeded");
    containers.sweep(List.of());

    duringSurvey = () -> fail("work was begun for the pod");
    assertThat(earlyWork).hasSize(2).allSatisfy(Runnable::run);
  }

  @Test
  void onlyTheOperatorLetsAContainerDoWithoutTheLimiter() throws IOException {
    Pod pod = node.bind("pod", "GPU-0,NVIDIA,1,0:");
    pod.getSpec()
        .getContainers()
        .getFirst()
        .getEnv()
        .add(new EnvVar(OptOut.VARIABLE, "true", null));
    Admitted container = admit(pod, "c0", 0);
    start(container);
    start(container);
    assertThat(edits(container)).contains("/etc/ld.so.preload");
    assertThat(events).containsExactly("VgpuLimitKept");

    restart(ownLimiter(), true);
    containers.prepare(container.ids());
    assertThat(edits(container)).contains("/dev/nvidia0").doesNotContain("/etc/ld.so.preload");
  }

  @Test
  void hamiCoreGetsItsVariablesAndMounts() throws IOException {
    Limiter hamiCore =
        Limiter.hamiCore(
            Path.of("/opt/libvgpu.so"), new HostFiles(folder), folder.resolve("limiter"));
    assertThat(hamiCore.install())
        .contains("the limiter is not installed: the node has no /opt/libvgpu.so");
    WholeFiles.write(folder.resolve("opt/libvgpu.so"), "");
    restart(hamiCore, false);

    Admitted container =
        admit(node.bind("pod", "GPU-1,NVIDIA,300,25:GPU-0,NVIDIA,200,25:"), "c0", 0, 1);
    containers.prepare(container.ids());
    assertThat(edits(container))
        .contains(
            "CUDA_DEVICE_MEMORY_LIMIT_0=200m",
            "CUDA_DEVICE_MEMORY_LIMIT_1=300m",
            "CUDA_DEVICE_SM_LIMIT=25",
            "/opt/libvgpu.so",
            "/tmp/vgpulock");
    assertThat(mounted(container, "/etc/ld.so.preload")).isEqualTo("/usr/local/vgpu/libvgpu.so\n");
  }

  @Test
  void aNewLimiterLeavesTheOldOneToThoseWhoHaveIt() throws IOException {
    Path installed = folder.resolve("limiter/libmerapi-limiter.so");
    Path inUse = Files.createLink(folder.resolve("in-use"), installed);
    WholeFiles.write(folder.resolve("image/limiter.so"), "second");
    restart();

    assertThat(installed).hasContent("second");
    assertThat(inUse).hasContent("first");
  }

  private Limiter ownLimiter() {
    return Limiter.merapi(folder.resolve("image/limiter.so"), folder.resolve("limiter"));
  }

  private void restart() {
    restart(ownLimiter(), false);
  }

  private void restart(Limiter limiter, boolean allowOptOut) {
    node.restart();
    assertThat(limiter.install()).isEmpty();
    Holders holders =
        new Holders(
            podResources,
            (_, name) -> {
              duringRead.run();
              return node.pods.get(name);
            });
    containers =
        new Containers(
            new Allocations(folder.resolve("allocations"), folder.resolve("cdi"), GpuMode.VGPU),
            holders,
            new CdiGuard(folder.resolve("guard")),
            new Shares(limiter, allowOptOut, (_, reason, _) -> events.add(reason)),
            () -> {
              duringSurvey.run();
              return node.survey();
            },
            earlyWork::add);
  }

  private Admitted admit(Pod pod, String container, int... shares) {
    Set<String> ids =
        IntStream.of(shares)
            .mapToObj(share -> Offer.DEVICE_PREFIX + share)
            .collect(Collectors.toSet());
    Admitted admitted = new Admitted(ids, containers.allocate(ids).cdiDevices());
    holdings.put(
        ids,
        PodEntry.newBuilder()
            .setNamespace("team")
            .setName(pod.getMetadata().getName())
            .addContainers(
                ContainerEntry.newBuilder()
                    .setName(container)
                    .addDevices(
                        Devices.newBuilder()
                            .setResourceName(VgpuResources.DEFAULT.number())
                            .addAllIds(ids)))
            .build());
    return admitted;
  }

  private String start(Admitted container) throws IOException {
    containers.prepare(container.ids());
    return limits(container);
  }

  private String limits(Admitted container) throws IOException {
    return mounted(container, "/usr/local/merapi/limits");
  }

  private String mounted(Admitted container, String path) throws IOException {
    JsonNode mount =
        Documents.json(Files.readString(spec(container.cdiDevices().getLast())))
            .at("/devices/0/containerEdits/mounts")
            .valueStream()
            .filter(each -> each.path("containerPath").asString().equals(path))
            .findFirst()
            .orElseThrow();
    return Files.readString(Path.of(mount.path("hostPath").asString()));
  }

  private String edits(Admitted container) throws IOException {
    return Files.readString(spec(container.cdiDevices().getFirst()))
        + Files.readString(spec(container.cdiDevices().getLast()));
  }

  private Path spec(String cdiDevice) {
    return folder.resolve("cdi").resolve(cdiDevice.replace('/', '-').replace('=', '_') + ".json");
  }
}
