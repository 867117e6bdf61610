package io.merapi.discovery.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.Names;
import io.merapi.discovery.Tools;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.reader.LldpFabric;
import io.merapi.discovery.source.HostPrograms;
import io.merapi.discovery.tree.Surroundings;
import io.merapi.discovery.tree.TreeBuilder;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With real lldpd, between network namespaces. */
class LldpProbeTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;
  private Instant now = Instant.EPOCH;

  private LldpProbe probe(List<String> lldpcli) {
    return new LldpProbe(new HostPrograms(Path.of("/")), lldpcli, PATIENCE, () -> now);
  }

  private static Node node(String published) {
    return new NodeBuilder()
        .withNewMetadata()
        .addToAnnotations(Names.LLDP_NEIGHBOURS, published)
        .endMetadata()
        .build();
  }

  private static String awaitNeighbours(LldpProbe probe, int count) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .ignoreExceptions()
        .until(() -> probe.look(node("[]")), text -> Neighbours.parse(text).size() == count);
  }

  @Test
  void hostsFindTheirLeavesAndALostCableIsPublishedOnlyIfItStaysLost() throws Exception {
    Tools.asRoot("busybox");
    Tools.asRoot("lldpd");
    Path lldpcli = Tools.asRoot("lldpcli");
    Function<String, LldpProbe> probeOf =
        host -> probe(List.of(lldpcli.toString(), "-u", folder + "/" + host));
    var command =
        new ProcessBuilder(
            "unshare --net --mount-proc --pid --fork --kill-child bash".split(" ", -1));
    command
        .command()
        .addAll(
            List.of(
                "src/test/resources/lldp-network.sh",
                lldpcli.getParent().toString(),
                folder.toString()));
    Process network =
        command
            .redirectErrorStream(true)
            .redirectOutput(new File("target/lldp-network.log"))
            .start();
    try (var input = network.outputWriter(StandardCharsets.UTF_8)) {
      LldpProbe probe = probeOf.apply("c");
      String both = awaitNeighbours(probe, 2);
      Fabric fabric =
          LldpFabric.of(
              Map.of(
                  "a", Neighbours.parse(awaitNeighbours(probeOf.apply("a"), 1)),
                  "b", Neighbours.parse(awaitNeighbours(probeOf.apply("b"), 1)),
                  "c", Neighbours.parse(both)),
              List.of());
      assertThat(TreeBuilder.build(List.of(fabric), Surroundings.NONE).tree().nodesUnder())
          .isEqualTo(Map.of("leaf-leaf1", Set.of("a", "b"), "leaf-leaf2", Set.of("c")));
      assertThat(probe.look(node(both))).isEqualTo(both);

      input.append("ip link delete ens2\n").flush();
      String one = awaitNeighbours(probeOf.apply("c"), 1);

      assertThat(probe.look(node(both))).isEqualTo(both);
      now = now.plus(PATIENCE);
      assertThat(probe.look(node(both))).isEqualTo(one).contains("ens1", "swp1", "leaf2");
    } finally {
      network.destroyForcibly().waitFor();
    }
    assertThatThrownBy(() -> probeOf.apply("absent").look(node("[]")))
        .hasMessageContainingAll("exited with 1", "unable to connect");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[null]", "[{}]", "{", "7"})
  void aDamagedAnnotationListsNone(String text) {
    assertThat(Neighbours.parse(text)).isEmpty();
  }
}
