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
  DISCOVERY(12, "http");

  final int offset;
  final String scheme;

  Port(int offset, String scheme) {
    this.offset = offset;
    this.scheme = scheme;
  }
}
