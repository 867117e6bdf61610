package io.merapi.sandbox;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was asked of {@code up}.
 *
 * @param merapi how much of Merapi the sandbox runs
 * @param discover whether the HyperNodes come from topology discovery
 * @param schedulerConf an absolute path, or null for the chart's ConfigMap
 * @param crds an absolute path, or null for the chart's CRDs
 * @param values for the chart, as {@code helm --set} takes them
 * @param alphaDra whether the alpha feature gates of DRA are on
 * @param gpus the simulated cards of the GPU node, if there is to be one
 * @param owner the process with which a real node ends, if any
 */
record Options(
    boolean empty,
    Merapi merapi,
    boolean discover,
    @Nullable String schedulerConf,
    @Nullable String crds,
    List<String> values,
    boolean alphaDra,
    boolean realNode,
    boolean dns,
    @Nullable SimulatedGpus gpus,
    @Nullable Long owner) {
  enum Merapi {
    /** Nothing of the chart is installed, so that a user can. */
    ABSENT,
    ALONE,
    WITH_STANDBY,
    /** It has no nodes, so nothing places or runs pods. */
    HUB
  }

  List<Component> components() {
    return Stream.of(Component.values()).filter(this::has).toList();
  }

  /** The feature gates to turn on, in every part of Kubernetes. */
  List<String> featureGates() {
    return alphaDra
        ? List.of("DRAPartitionableDevices", "DRAConsumableCapacity", "DRADeviceTaints")
        : List.of();
  }

  boolean has(Component component) {
    return switch (component) {
      case HOST, RELAY, CONTAINERD, KUBELET -> realNode;
      case DEVICE_PLUGIN_VGPU -> gpus != null && !realNode;
      case EXTENDER -> merapi != Merapi.ABSENT;
      case KUBE_SCHEDULER -> merapi != Merapi.ABSENT && merapi != Merapi.HUB;
      case DEFAULT_SCHEDULER, SIMULATOR -> merapi != Merapi.HUB;
      case SECOND_EXTENDER, SECOND_KUBE_SCHEDULER -> merapi == Merapi.WITH_STANDBY;
      case DNS -> dns;
      case TOPOLOGY_DISCOVERY -> discover;
      default -> true;
    };
  }
}
