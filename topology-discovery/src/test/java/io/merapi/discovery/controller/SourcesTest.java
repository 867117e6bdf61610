package io.merapi.discovery.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.discovery.configuration.Entry;
import io.merapi.discovery.configuration.Settings;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.reader.NvLink;
import io.merapi.discovery.source.HostPrograms;
import io.merapi.discovery.source.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class SourcesTest {
  private static final String CLUSTER = "7b968a6d-c8aa-45e1-9e07-e1e51be99c31.";

  private final Sources sources =
      new Sources(new Network(_ -> Map.of(), new HostPrograms(Path.of("/")), ""), () -> {});

  private Fabric read(Source source, Settings settings, Node... nodes) {
    List<Entry> entries = List.of(new Entry(source, Duration.ofHours(1), settings));
    Map<String, Map<String, String>> facts = new HashMap<>();
    for (Node node : nodes) {
      Nodes.trim(node, Sources.nodeKeys(entries));
      assertThat(Metadata.labels(node)).doesNotContainKey("other");
      facts.put(node.getMetadata().getName(), Metadata.labels(node));
    }
    return Objects.requireNonNull(sources.read(entries, facts).values().iterator().next().fabric());
  }

  private static Node node(String name, String clique, Map<String, String> annotations) {
    return new NodeBuilder()
        .withNewMetadata()
        .withName(name)
        .withLabels(Map.of("other", "", NvLink.CLIQUE_LABEL, clique))
        .withAnnotations(annotations)
        .endMetadata()
        .build();
  }

  @Test
  void aNodesOwnWordOnItsDomainGoesBeforeNvidiasLabel() {
    Fabric fabric =
        read(
            Source.NVLINK,
            new Settings.NvLink(),
            node("a", CLUSTER + 1, Map.of(Names.NVLINK_DOMAIN, CLUSTER + 2)),
            node("b", CLUSTER + 2, Map.of()),
            node("c", "", Map.of()));

    assertThat(fabric.hosts()).containsExactly("a", "b");
    assertThat(fabric.places().get("a")).isEqualTo(fabric.places().get("b"));
  }

  @Test
  void onlyTheChosenPortsCountAndADamagedNodeStopsNoOther() {
    String neighbours =
        """
        [{"localPort": "ens1", "chassisId": "fast"}, {"localPort": "eno1", "chassisId": "storage"}]\
        """;

    Fabric fabric =
        read(
            Source.ROCE,
            new Settings.Roce("ens.*", null),
            node("a", "", Map.of(Names.LLDP_NEIGHBOURS, neighbours)),
            node("b", "", Map.of(Names.LLDP_NEIGHBOURS, "[{")));

    assertThat(fabric.links()).containsExactly(new Fabric.Link("a", "fast"));
    assertThat(fabric.warnings()).containsExactly("hosts that see no switch (1): b");
  }
}
