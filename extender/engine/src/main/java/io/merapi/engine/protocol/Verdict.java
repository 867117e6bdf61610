package io.merapi.engine.protocol;

/** The answer to kube-scheduler about one pod. */
public sealed interface Verdict {
  /** The pod goes to this node, and to no other. */
  record Accepted(String node) implements Verdict {}

  record Refused(String reason) implements Verdict {}
}
