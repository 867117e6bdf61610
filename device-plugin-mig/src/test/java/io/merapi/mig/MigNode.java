package io.merapi.mig;

import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.FailedCuts;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.cdi.RuntimeEdits;
import io.merapi.gpu.health.GpuWatch;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.health.HealthSettings;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.limiter.Limit;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.MigEdits;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.NodeSurveyor;
import io.merapi.gpu.node.Ownership;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.gpu.plugin.offer.Offer;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Surveyor;
import io.merapi.gpu.plugin.settings.LiveSettings;
import io.merapi.gpus.SimulatedMachine;
import io.merapi.kube.Loop;
import io.merapi.kubelet.PodResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A node of simulated cards around the real surveyor, keeper and cutter, with a clock moved by
 * hand.
 */
final class MigNode implements AutoCloseable {
  private static final String NAME = "gpu-1";
  private static final Duration PERIOD = Duration.ofSeconds(5);

  final SimulatedMachine machine;
  final Path folder;
  final Gpus gpus;
  final Cutter cutter;
  final Map<String, Pod> pods = new TreeMap<>();
  final List<Holder> holders = new ArrayList<>();

  /** The pods whose CDI specs would have been written anew. */
  final List<String> renewed = new ArrayList<>();

  final Node node =
      new NodeBuilder()
          .withNewMetadata()
          .withName(NAME)
          .addToLabels(GpuMode.LABEL, GpuMode.MIG)
          .endMetadata()
          .build();
  final String card;
  String deviceConfig;
  String nodeConfig;
  Keeper keeper;
  Survey survey;

  private final PodResources noKubelet;
  private Instant now = Instant.EPOCH;
  private Surveyor surveyor;
  private Instances instances;

  /** With one card. */
  MigNode(Path folder, String model, boolean migOn) {
    this.folder = folder;
    machine = new SimulatedMachine(folder.resolve("machine"), model, 1);
    machine.run("mig 0 " + (migOn ? "on" : "off"));
    card = machine.uuid(0);
    WholeFiles.write(folder.resolve("usr/bin/nvidia-container-runtime"), "");
    gpus =
        GpuWatch.start(
            new HealthSettings(
                SimulatedMachine.library()::toString,
                machine.sysfs(),
                Set.of(),
                Set.of(),
                Duration.ofMillis(50),
                HealthSettings.USUAL_PATIENCE),
            Set.of(),
            Map.of(),
            () -> {});
    cutter = new Cutter(gpus, folder.resolve("cards"), machine.procfs());
    noKubelet = new PodResources(folder);
    restart();
  }

  /** Forgets all that is not in files or on the Node. */
  void restart() {
    keeper = new Keeper(cutter, PERIOD, () -> now);
    instances =
        new Instances(
            keeper,
            new Fetcher(cutter, keeper, Duration.ZERO),
            new MigEdits(machine.procfs()),
            new Loop("", PERIOD),
            () -> {});
    surveyor =
        new Surveyor(
            new NodeSurveyor(
                gpus,
                _ -> RuntimeEdits.find(new HostFiles(folder)),
                new Ownership(GpuMode.MIG, folder, noKubelet, () -> false)),
            new LiveSettings(folder.resolve("settings.json"), NAME, true),
            () -> configMap("device-config.yaml", deviceConfig),
            () -> configMap("config.json", nodeConfig));
    instances.acquaint(look());
    publish();
  }

  /** Lets so many periods pass, tends the card once, and publishes the result. */
  void tendAfter(int periods) {
    now = now.plus(PERIOD.multipliedBy(periods));
    keeper.tend(
        look(),
        () -> holders,
        (before, after) ->
            holders.stream()
                .filter(holder -> Instances.isOutdated(holder, before, after))
                .map(Holder::pod)
                .forEach(renewed::add));
    publish();
  }

  void tend() {
    tendAfter(0);
  }

  void annotate(String name, String value) {
    node.getMetadata().getAnnotations().put(name, value);
  }

  String annotation(String name) {
    return Metadata.annotation(node, name).orElse("");
  }

  MigLayouts layouts() {
    return MigLayouts.parse(annotation(VgpuNames.MIG_LAYOUTS));
  }

  List<Integer> blocked() {
    return layouts().blocked().getOrDefault(card, List.of());
  }

  Map<String, String> failures() {
    return FailedCuts.parse(annotation(VgpuNames.MIG_FAILURES));
  }

  List<String> notices() {
    return survey.base().notices();
  }

  List<String> hardware() {
    return machine.instances(0);
  }

  /** Binds a pod, whose UID is its name, to a place as the scheduler would. */
  Pod bind(String name, String profile, int start) {
    MigLayout layout = layouts().groups().getFirst();
    Share share = layout.shareOf(card, layout.profile(profile).orElseThrow(), start);
    return bind(name, Grants.format(List.of(List.of(share))), VgpuResources.DEFAULT.memory(), 1);
  }

  Pod bind(String name, String grant, String resource, long amount) {
    Container container =
        new ContainerBuilder()
            .withName("main")
            .withNewResources()
            .addToLimits(VgpuResources.DEFAULT.number(), new Quantity("1"))
            .addToLimits(VgpuResources.DEFAULT.memory(), new Quantity("1"))
            .addToLimits(resource, new Quantity(Long.toString(amount)))
            .endResources()
            .build();
    ObjectMeta metadata =
        new ObjectMetaBuilder()
            .withNamespace("team")
            .withName(name)
            .withUid(name)
            .withAnnotations(Map.of(VgpuNames.GRANTS, grant, VgpuNames.GRANT_NODE, NAME))
            .build();
    pods.put(
        name,
        new PodBuilder()
            .withMetadata(metadata)
            .withNewSpec()
            .withContainers(container)
            .endSpec()
            .build());
    return pods.get(name);
  }

  void markRunning(String pod) {
    ContainerStatus status =
        new ContainerStatusBuilder()
            .withName("main")
            .withContainerID("containerd://1")
            .withNewState()
            .withNewRunning()
            .endRunning()
            .endState()
            .build();
    pods.get(pod).setStatus(new PodStatusBuilder().withContainerStatuses(status).build());
  }

  /** Checks and records a container, as at its first start. */
  Holder admit(String pod) {
    Share share = instances.check(pods.get(pod), "main", look()).shares().getFirst();
    Holder holder =
        new Holder(
            "team",
            pod,
            pod,
            "main",
            List.of(new Limit(card, 1, 0)),
            Map.of(card, share.cut()),
            false);
    holders.add(holder);
    return holder;
  }

  /** The CDI spec with which the container starts. */
  String start(Holder holder) throws IOException {
    Edits edits =
        instances.outfit(holder, survey.cards(), survey, survey.base().driverEdits()).apply(folder);
    Path specs = folder.resolve("cdi");
    new CdiDirectory(specs, "merapi.io/mig").write("last", CdiDirectory.VERSION, edits);
    return Files.readString(WholeFiles.list(specs).getFirst());
  }

  void end(String pod) {
    pods.remove(pod);
    holders.removeIf(holder -> holder.podUid().equals(pod));
  }

  /** The UUID of the instance at a place. */
  String uuidAt(int start) {
    return machine
        .run("instances")
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(fields -> fields[2].equals(Integer.toString(start)))
        .findFirst()
        .orElseThrow()[6];
  }

  @Override
  public void close() {
    gpus.close();
    machine.close();
    noKubelet.close();
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> machine.heldFiles().isEmpty());
  }

  private Survey look() {
    return surveyor.survey(node, List.copyOf(pods.values()), Map.of(), instances::terms);
  }

  private void publish() {
    survey = look();
    node.getMetadata().getAnnotations().keySet().retainAll(Set.of(MigModes.ANNOTATION));
    node.getMetadata().getAnnotations().putAll(new Offer(survey).annotations());
  }

  private static Optional<ConfigMap> configMap(String key, String text) {
    return Optional.ofNullable(text)
        .map(_ ->
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName("map")
                .endMetadata()
                .addToData(key, text)
                .build());
  }
}
