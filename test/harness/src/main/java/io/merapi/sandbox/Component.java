package io.merapi.sandbox;

import java.util.Locale;

/**
 * The processes of a sandbox, each after those that it needs. Its {@link Options} choose among
 * them.
 */
public enum Component {
  /** The namespaces of a real node. The control plane shares their network, and ends with them. */
  HOST,
  /** Leads the sandbox's ports on this machine into the host's network. */
  RELAY,
  ETCD,
  KUBE_APISERVER,
  KUBE_CONTROLLER_MANAGER,
  EXTENDER,
  /** Configured by the chart, for Merapi's pods. */
  KUBE_SCHEDULER,
  /** With the next, the second replica. Either may lead. */
  SECOND_EXTENDER,
  SECOND_KUBE_SCHEDULER,
  /** An ordinary kube-scheduler, for all other pods. */
  DEFAULT_SCHEDULER,
  SIMULATOR,
  TOPOLOGY_DISCOVERY,
  /** As a plain process, for a simulated node. On a real one it is the chart's DaemonSet. */
  DEVICE_PLUGIN_VGPU,
  CONTAINERD,
  KUBELET,
  /** CoreDNS, for the pods of a real node. */
  DNS;

  /** Its name on the command line and in {@code logs/}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
