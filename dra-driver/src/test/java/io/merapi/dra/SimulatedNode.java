package io.merapi.dra;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.gpu.cdi.ToolkitSpecs;
import io.merapi.gpu.health.GpuWatch;
import io.merapi.gpu.health.Gpus;
import io.merapi.gpu.health.HealthSettings;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.DeviceLender;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.gpu.node.NodeSurveyor;
import io.merapi.gpu.node.Ownership;
import io.merapi.gpus.SimulatedMachine;
import io.merapi.kubelet.PodResources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Simulated cards under the real watch and surveyor, on a node without kubelet or API server. */
public final class SimulatedNode implements DeviceLender, AutoCloseable {
  public static final String NAME = "gpu-1";

  public final SimulatedMachine machine;
  public final Gpus gpus;
  public final Cutter cutter;
  public final Path cdi;
  public final Map<String, String> annotations = new HashMap<>();

  /** The card of each loan to the cutter. */
  public final List<String> borrowed = new ArrayList<>();

  private final NodeSurveyor surveyor;

  /** The last so many cards are in MIG mode. */
  public SimulatedNode(Path folder, String model, int cards, int inMigMode) {
    WholeFiles.makeFolder(folder.resolve("machine"), "rwx------");
    machine = new SimulatedMachine(folder.resolve("machine"), model, cards);
    for (int minor = cards - inMigMode; minor < cards; minor++) {
      machine.run("mig " + minor + " on");
    }
    gpus =
        GpuWatch.start(
            new HealthSettings(
                () -> SimulatedMachine.library().toString(),
                machine.sysfs(),
                Set.of(),
                Set.of(),
                Duration.ofMillis(50),
                Duration.ofSeconds(30)),
            Set.of(),
            Map.of(),
            () -> {});
    cutter = new Cutter(this, folder.resolve("cards"), machine.procfs());
    cdi = folder.resolve("cdi");
    WholeFiles.write(
        cdi.resolve("nvidia.yaml"),
        gpus.state().inventory().cards().stream()
            .map(card ->
                "  - {name: %s, containerEdits: {deviceNodes: [{path: /dev/nvidia%d}]}}\n"
                    .formatted(card.uuid(), card.minor()))
            .collect(
                Collectors.joining(
                    "",
                    "cdiVersion: 0.5.0\nkind: nvidia.com/gpu\ndevices:\n",
                    "containerEdits: {deviceNodes: [{path: /dev/nvidia-uvm}]}")));
    PodResources noKubelet = new PodResources(folder);
    noKubelet.close();
    surveyor =
        new NodeSurveyor(
            gpus,
            new ToolkitSpecs(List.of(cdi))::find,
            new Ownership(GpuMode.DRA, cdi, noKubelet, () -> false));
  }

  public String uuid(int minor) {
    return gpus.state().inventory().cards().get(minor).uuid();
  }

  public NodeSurvey survey(Function<Gpu, Optional<String>> exclusion) {
    var node = new NodeBuilder().withNewMetadata().withName(NAME).withAnnotations(annotations);
    return surveyor.survey(
        node.addToLabels(GpuMode.LABEL, GpuMode.DRA).endMetadata().build(),
        List.of(),
        Map.of(),
        exclusion,
        List.of());
  }

  @Override
  public <T> T borrow(String card, Work<T> work) throws MigException {
    borrowed.add(card);
    return gpus.borrow(card, work);
  }

  @Override
  public <T> T borrowAlone(String card, Work<T> work) throws MigException {
    borrowed.add(card);
    return gpus.borrowAlone(card, work);
  }

  @Override
  public void close() {
    gpus.close();
    machine.close();
  }
}
