package io.merapi.sandbox;

import java.util.Locale;

/** The processes of a sandbox, each after those that it needs. */
public enum Component {
  ETCD,
  KUBE_APISERVER,
  KUBE_CONTROLLER_MANAGER,
  EXTENDER,
  /** Configured by the chart, for Merapi's pods. */
  KUBE_SCHEDULER,
  /** An ordinary kube-scheduler, for all other pods. */
  DEFAULT_SCHEDULER,
  SIMULATOR;

  /** Its name on the command line and in {@code logs/}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
