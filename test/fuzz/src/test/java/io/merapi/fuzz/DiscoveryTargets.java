package io.merapi.fuzz;

import io.merapi.discovery.configuration.Configuration;
import io.merapi.discovery.node.Neighbours;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.Documents;
import io.merapi.discovery.reader.Ibnetdiscover;
import io.merapi.discovery.reader.Lldp;
import io.merapi.discovery.reader.UfmPorts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** What topology discovery reads of the network, and its configuration. */
final class DiscoveryTargets {
  private static final String DUMP =
      """
      Switch	41 "S-00000000000000a1"		# "MF0;leaf-1:MQM8700/U1" enhanced port 0 lid 1 lmc 0
      [1]	"H-00000000000000b1"[1](b1) 		# "gpu-1 mlx5_0" lid 2 4xHDR

      Ca	1 "H-00000000000000b1"		# "gpu-1 mlx5_0"
      [1](b1) 	"S-00000000000000a1"[1]		# lid 2 lmc 0 "MF0;leaf-1:MQM8700/U1" lid 1 4xHDR
      """;
  private static final String PORTS =
      """
      [{"description": "Computer IB Port", "tier": 1, "system_name": "gpu-1", "systemID": "b1", "guid": "b1",
        "node_description": "gpu-1 mlx5_0", "logical_state": "Active", "peer_node_name": "leaf-1",
        "peer_guid": "0xa1", "peer_node_guid": "a1", "peer_node_description": "leaf-1:1"}]
      """;
  private static final String LLDP =
      """
      {"lldp": {"interface": [{"eth0": {"chassis": {"leaf-1": {"id": {"type": "mac", "value": "02:00:00:00:00:01"},
        "capability": [{"type": "Bridge", "enabled": true}]}}, "port": {"id": {"type": "ifname", "value": "swp1"}}}}]}}
      """;
  private static final String CONFIGURATION =
      """
      networkTopologyDiscovery:
        - source: ufm
          enabled: true
          interval: 10m
          credentials: {secretRef: {name: ufm}}
          config: {endpoint: "https://localhost:443", timeout: 30s, retries: 2, maxReplySize: 1Gi}
        - source: label
          enabled: true
          config: {networkTopologyTypes: {a: [{nodeLabel: a/rack}, {nodeLabel: kubernetes.io/hostname}]}}
      """;

  private DiscoveryTargets() {}

  static List<Target> all() {
    return List.of(
        reader("ibnetdiscover", Ibnetdiscover::read, DUMP),
        reader("ufm-ports", DiscoveryTargets::readPorts, PORTS),
        reader("lldp", bytes -> Lldp.dump("gpu-1", bytes), LLDP),
        reader(
            "saved-objects",
            Documents::read,
            "kind: List\nitems: [{kind: Node, metadata: {name: a, labels: {b: c}}}]"),
        Target.ofText(
            "lldp-annotation",
            Neighbours::parse,
            "[{\"localPort\": \"eth0\", \"remotePort\": \"swp1\", \"systemName\": \"leaf-1\", \"chassisId\": \"a\"}]"),
        Target.ofText(
            "discovery-configuration",
            text -> Configuration.NONE.next(text, "merapi"),
            CONFIGURATION));
  }

  private static Target reader(String name, Target.Parser<InputStream> reader, String sample) {
    return Target.ofBytes(name, bytes -> reader.read(new ByteArrayInputStream(bytes)), sample)
        .refusingWith(BadInputException.class, IOException.class);
  }

  private static void readPorts(InputStream reply) throws IOException {
    UfmPorts ports = new UfmPorts();
    ports.read(reply);
    ports.fabric();
  }
}
