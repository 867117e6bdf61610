package io.merapi.vgpu;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.PodPhases;
import io.merapi.api.vgpu.CardLinks;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.cdi.ToolkitSpecs;
import io.merapi.gpu.health.GpuState;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import io.merapi.gpu.limiter.Limiter;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.node.NodeSurveyor;
import io.merapi.gpu.node.Ownership;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Surveyor;
import io.merapi.gpu.plugin.settings.LiveSettings;
import io.merapi.kubelet.PodResources;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A node with two 80 GiB cards whose every part a test can change, around the real surveyor. */
public final class FakeNode implements Gpus {
  public static final String NAME = "gpu-1";

  public final Path folder;
  public final Map<String, Pod> pods = new ConcurrentHashMap<>();
  public final Map<String, String> faults = new TreeMap<>();
  public Node node =
      new NodeBuilder()
          .withNewMetadata()
          .withName(NAME)
          .endMetadata()
          .withNewStatus()
          .endStatus()
          .build();
  public List<Gpu> cards = List.of(card(0, 81920, false), card(1, 81920, false));
  public String driverProblem;
  public String deviceConfig;
  public String nodeConfig;
  private String released;
  private Surveyor surveyor;

  public FakeNode(Path folder) {
    this.folder = folder;
    WholeFiles.write(
        folder.resolve("cdi/nvidia.yaml"),
        IntStream.range(0, 8)
            .mapToObj(
                "  - {name: GPU-%1$d, containerEdits: {deviceNodes: [{path: /dev/nvidia%1$d}]}}\n"
                    ::formatted)
            .collect(
                Collectors.joining(
                    "",
                    "cdiVersion: 0.5.0\nkind: nvidia.com/gpu\ndevices:\n",
                    "containerEdits: {deviceNodes: [{path: /dev/nvidiactl}, {path: /dev/nvidia-uvm}]}")));
    restart();
  }

  public static Gpu card(int index, int mebibytes, boolean mig) {
    return new Gpu(
        "GPU-" + index,
        index,
        index,
        "NVIDIA H100",
        (long) mebibytes << 20,
        "0000:1" + index + ":00.0",
        OptionalInt.empty(),
        mig);
  }

  public static Optional<ConfigMap> configMap(String key, String text) {
    return Optional.ofNullable(text)
        .map(_ ->
            new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace("ns")
                .withName("map")
                .endMetadata()
                .addToData(key, text)
                .build());
  }

  /** Forgets all that is not in files. */
  public void restart() {

    PodResources noKubelet = new PodResources(folder);
    noKubelet.close();
    surveyor =
        new Surveyor(
            new NodeSurveyor(
                this,
                new ToolkitSpecs(List.of(folder.resolve("cdi")))::find,
                new Ownership(GpuMode.VGPU, folder.resolve("cdi"), noKubelet, () -> false)),
            new LiveSettings(folder.resolve("settings.json"), NAME, false),
            () -> configMap("device-config.yaml", deviceConfig),
            () -> configMap("config.json", nodeConfig));
  }

  public synchronized Survey survey() {
    List<Pod> live = pods.values().stream().filter(pod -> !PodPhases.hasEnded(pod)).toList();
    return surveyor.survey(
        node, live, Map.of(), new Shares(Limiter.none(), false, (_, _, _) -> {})::terms);
  }

  /**
   * Binds a pod with containers {@code c0}, {@code c1} and so on, which ask for just their grants.
   */
  public Pod bind(String name, String grants) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withNamespace("team")
            .withName(name)
            .withUid(UUID.randomUUID().toString())
            .addToAnnotations(VgpuNames.GRANTS, grants)
            .addToAnnotations(VgpuNames.GRANT_NODE, NAME)
            .endMetadata()
            .withNewSpec()
            .endSpec()
            .withNewStatus()
            .endStatus()
            .build();
    List<Container> containers = pod.getSpec().getContainers();
    for (List<Share> shares : Grants.parse(grants)) {
      containers.add(
          new ContainerBuilder()
              .withName("c" + containers.size())
              .withNewResources()
              .addToLimits(VgpuResources.DEFAULT.number(), new Quantity("" + shares.size()))
              .addToLimits(
                  VgpuResources.DEFAULT.memory(), new Quantity("" + shares.getFirst().memory()))
              .addToLimits(
                  VgpuResources.DEFAULT.cores(), new Quantity("" + shares.getFirst().cores()))
              .endResources()
              .build());
    }
    pods.put(name, pod);
    return pod;
  }

  @Override
  public GpuState state() {
    List<List<Integer>> links =
        Collections.nCopies(cards.size(), Collections.nCopies(cards.size(), CardLinks.SYSTEM));
    return new GpuState(
        Optional.ofNullable(released == null ? driverProblem : released),
        new Inventory("580.95.05", cards, links, List.of()),
        Map.copyOf(faults));
  }

  @Override
  public List<CardUse> use() {
    return List.of();
  }

  @Override
  public boolean release(String reason) {
    released = reason;
    return true;
  }

  @Override
  public void resume() {
    released = null;
  }

  @Override
  public <T> T borrow(String card, Work<T> work) throws MigException {
    throw new MigException("a fake node has no devices to lend", false);
  }

  @Override
  public <T> T borrowAlone(String card, Work<T> work) throws MigException {
    return borrow(card, work);
  }

  @Override
  public void close() {}
}
