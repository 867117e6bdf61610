package io.merapi.sandbox;

/** What listens in a sandbox, by its place in the sandbox's block of ports. */
enum Port {
  ETCD(1, "http"),
  ETCD_PEER(2, "http"),
  API_SERVER(3, "https"),
  CONTROLLER_MANAGER(4, "https"),
  KUBE_SCHEDULER(5, "https"),
  DEFAULT_SCHEDULER(6, "https"),
  EXTENDER(7, "http"),
  WEBHOOK(8, "https"),
  METRICS(9, "http"),
  HEALTH(10, "http"),
  VGPU(11, "http"),
  DISCOVERY(12, "http"),
  PEER(13, "https"),
  SECOND_KUBE_SCHEDULER(14, "https"),
  SECOND_EXTENDER(15, "http"),
  SECOND_WEBHOOK(16, "https"),
  SECOND_METRICS(17, "http"),
  SECOND_HEALTH(18, "http"),
  SECOND_PEER(19, "https"),
  DASHBOARD(20, "http"),
  SECOND_DASHBOARD(21, "http");

  final int offset;
  final String scheme;

  Port(int offset, String scheme) {
    this.offset = offset;
    this.scheme = scheme;
  }
}
