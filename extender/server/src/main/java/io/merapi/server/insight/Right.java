package io.merapi.server.insight;

/** Something that RBAC may allow. An empty namespace means all, and an empty name any. */
record Right(String verb, String group, String resource, String namespace, String name) {
  static final Right LIST_NODES = everywhere("", "nodes");
  static final Right LIST_QUEUES = everywhere("scheduling.volcano.sh", "queues");
  static final Right LIST_HYPERNODES = everywhere("topology.volcano.sh", "hypernodes");
  static final Right LIST_PODGROUPS = everywhere("scheduling.volcano.sh", "podgroups");
  static final Right LIST_JOBS = everywhere("batch.volcano.sh", "jobs");
  static final Right LIST_PODS = everywhere("", "pods");

  private static Right everywhere(String group, String resource) {
    return new Right("list", group, resource, "", "");
  }

  Right in(String otherNamespace) {
    return new Right(verb, group, resource, otherNamespace, name);
  }

  Right to(String otherVerb, String objectName) {
    return new Right(otherVerb, group, resource, namespace, objectName);
  }

  @Override
  public String toString() {
    return verb
        + " "
        + resource
        + (group.isEmpty() ? "" : "." + group)
        + (name.isEmpty() ? "" : " " + name)
        + (namespace.isEmpty() ? "" : " in namespace " + namespace);
  }
}
