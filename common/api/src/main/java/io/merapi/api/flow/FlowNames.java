package io.merapi.api.flow;

/** The labels and annotations of flows and their jobs. */
public final class FlowNames {
  // On a flow's job, as annotations, and as labels where they fit one: NAMESPACE.NAME.
  public static final String CREATED_BY_FLOW = "volcano.sh/createdByJobFlow";
  public static final String CREATED_BY_TEMPLATE = "volcano.sh/createdByJobTemplate";

  /** On the job of a step in a loop: its round, from 1. */
  public static final String ROUND = "merapi.io/flow-round";

  // On a flow, as YAML.
  public static final String BRANCHES = "merapi.io/branches";
  public static final String LOOPS = "merapi.io/loops";

  /** On a flow: {@code true} lets it be deleted while it runs. */
  public static final String ALLOW_DELETION = "merapi.io/allow-deletion";

  private FlowNames() {}
}
