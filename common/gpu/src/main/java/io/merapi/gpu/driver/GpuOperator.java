package io.merapi.gpu.driver;

import io.merapi.gpu.host.HostFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The signs that NVIDIA's GPU Operator leaves on a node. */
public final class GpuOperator {
  private static final Path VALIDATION = Path.of("/run/nvidia/validations/driver-ready");
  private static final String ROOT = "NVIDIA_DRIVER_ROOT=";

  private GpuOperator() {}

  /**
   * Why all must let go of the driver now, if so. Before it unloads the driver or recuts the cards,
   * the Operator sends its own pods away by marking the labels that they select.
   */
  public static Optional<String> pause(Map<String, String> nodeLabels) {
    return nodeLabels.entrySet().stream()
        .filter(label ->
            label.getKey().startsWith("nvidia.com/gpu.deploy.")
                && label.getValue().contains("paused-for-"))
        .min(Map.Entry.comparingByKey())
        .map(label ->
            "the driver is let go while the node has the label "
                + label.getKey()
                + "="
                + label.getValue());
  }

  /** Where the driver that the Operator has validated is installed. */
  static Optional<Path> driverRoot(HostFiles host) {
    return host.read(VALIDATION).stream()
        .flatMap(String::lines)
        .filter(line -> line.startsWith(ROOT + "/"))
        .map(line -> Path.of(line.substring(ROOT.length()).strip()))
        .findFirst();
  }
}
