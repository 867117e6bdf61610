package io.merapi.sandbox;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import java.util.Locale;

/** Which of the three daemons offers a node's cards. */
public enum GpuMode {
  VGPU("device-plugin-vgpu"),
  MIG("device-plugin-mig"),
  DRA("dra-driver");

  public static final String LABEL = "merapi.io/gpu-mode";

  private final String program;

  GpuMode(String program) {
    this.program = program;
  }

  public static GpuMode of(Node node) {
    return valueOf(Metadata.labels(node).getOrDefault(LABEL, "vgpu").toUpperCase(Locale.ROOT));
  }

  /** The name of the daemon, its image, and its template in the chart. */
  public String program() {
    return program;
  }

  /** The label of the daemon's pods. */
  public String selector() {
    return "app.kubernetes.io/name=merapi-" + program;
  }

  /** Its name in the label and on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
