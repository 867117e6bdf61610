package io.merapi.fuzz;

import io.merapi.api.schema.Embedded;
import io.merapi.api.training.HyperJob;
import io.merapi.hub.data.PreferredNodes;
import io.merapi.hub.member.Kubeconfigs;
import io.merapi.hub.workload.HyperJobReading;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What a hub reads. */
final class HubTargets {
  private static final String KUBECONFIG =
      """
      current-context: east
      contexts: [{name: east, context: {cluster: east, user: hub}}]
      clusters: [{name: east, cluster: {server: "https://east.example", certificate-authority-data: LS0tLS1CRUdJTiA=}}]
      users: [{name: hub, user: {token: secret}}]
      """;

  private static final String HYPERJOB =
      """
      {"metadata": {"name": "llm", "namespace": "lab"},
       "spec": {"minAvailable": 2, "maxDomains": 2, "plugins": {"pytorch": ["--port=29500", "--master-addr={pod}.{cluster}"]},
        "replicatedJobs": [{"name": "trainer", "replicas": 2, "splitPolicy": {"mode": "static", "accelerators": 8},
         "templateSpec": {"tasks": [{"name": "worker", "replicas": 8, "partitionPolicy": {"totalPartitions": 4, "partitionSize": 2},
          "template": {"spec": {"containers": [{"name": "main", "resources": {"limits": {"nvidia.com/gpu": 2}}}]}}}]}}]}}
      """;

  private HubTargets() {}

  static List<Target> all() {
    return List.of(
        Target.ofBytes("kubeconfig", Kubeconfigs::read, KUBECONFIG)
            .refusingWith(IllegalArgumentException.class),
        Target.ofText("preferred-nodes", PreferredNodes::parse, "east/node-1, west/node-2"),
        Target.ofText("hyperjob", HubTargets::readHyperJob, HYPERJOB)
            .refusingWith(JacksonException.class, Embedded.Unreadable.class));
  }

  /**
   * Only an object with a name and a spec, and no null item in a list, gets past the API server.
   */
  private static void readHyperJob(String text) {
    if (!text.contains("null")
        && JsonMapper.shared().readTree(text) instanceof ObjectNode tree
        && tree.has("spec")) {
      tree.retain("spec").putObject("metadata").put("name", "llm").put("namespace", "lab");
      var _ = new HyperJobReading(Embedded.read(tree, HyperJob.class), "volcano", false).outline();
    }
  }
}
